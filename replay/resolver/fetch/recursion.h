// The queries by which a recursor gets from what it has cached to an answer (RFC 1034 §5.3.3).
#pragma once

#include "replay/resolver/fetch/assumed_answers.h"
#include "replay/resolver/fetch/fetch.h"
#include "replay/resolver/pools/resolver_cache.h"

namespace dnscachesim::replay {

/// For each link that the cache lacks, it starts at the closest cached delegation, follows
/// referrals and minimised names down to the link's zone, and asks that. It looks at the cache anew
/// before each query.
class Recursion {
 public:
  /// All outlive it.
  Recursion(const RecursionRules& rules, ResolverCache<CacheStore>& cache, AssumedAnswers& assumed,
            Tally& tally)
      : rules_(rules), cache_(cache), assumed_(assumed), tally_(tally) {}

  /// Empty once the cache and the earlier responses have given the whole answer.
  std::optional<UpstreamQuery> next_query(Fetch& fetch, uint32_t now);
  /// The last query has been answered. Whole messages are for the caller to store, at the end.
  void receive(Fetch& fetch, Instant now);

  /// The answer to a minimised query is assumed until a client asks the same. It is then put right,
  /// as of when it came. Returns whether any was.
  bool settle_assumed(const Query& query, Answer answer);

 private:
  enum class Holding : uint8_t { kNothing, kAlias, kTheRest };

  std::optional<UpstreamQuery> next_step_down(Fetch& fetch, uint32_t now);
  void start_link(Walk& walk, const Link& link, uint32_t now);
  void store_delegation(const Link& link, size_t zone, Instant now);
  void store_step(Fetch& fetch, Instant now);
  void store_link(Answer answer, size_t link, Freshness asked_as, Instant now);

  /// These three count as uses of what they find.
  Holding holding(const Fetch& fetch, uint32_t now);
  bool has_delegation(wire::Name apex, uint32_t now);
  bool has_step(wire::Name name, uint32_t now);

  bool is_stored_as(Storage storage) const { return cache_.model().storage == storage; }

  const RecursionRules& rules_;
  ResolverCache<CacheStore>& cache_;
  AssumedAnswers& assumed_;
  Tally& tally_;
};

}  // namespace dnscachesim::replay
