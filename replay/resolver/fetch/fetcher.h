// Carries out one resolver's fetches: by a query to a forwarder's upstream, by recursion, or by
// asking the cache behind.
#pragma once

#include "replay/resolver/fetch/open_fetches.h"
#include "replay/resolver/fetch/recursion.h"
#include "replay/resolver/fetch/relayed_answer.h"
#include "replay/resolver/fetch/servers.h"

namespace dnscachesim::replay {

/// The next layer. It takes the lookup that stands in a query's place.
struct Behind {
  /// Also says where the answer is cached.
  std::function<Reply(const Query& query, Backing& backing)> resolve;
  /// What the last layer lacks, of a miss that does not reach it.
  std::function<Miss(const Query& query)> explain;

  explicit operator bool() const { return resolve != nullptr; }
};

class Fetcher {
 public:
  /// `behind` is empty for the last layer. The references outlive it.
  Fetcher(Site& site, ResolverCache<CacheStore>& cache, AssumedAnswers& assumed, Behind behind);

  /// The reply is that to the fetch, not to the lookup that started it.
  Reply start(const Request& request);
  /// Its time on the agenda has come.
  void wake(Fetch& fetch, Instant now);
  /// All fetches end with no answer.
  void restart(Instant now);

  Fetch* find(cache::KeyHash question, cache::KeyHash link) const {
    return open_.find(question, link);
  }
  /// These two are for a model that recurses.
  bool settle_assumed(const Query& query, Answer answer) {
    return recursion_->settle_assumed(query, answer);
  }
  bool needs_query(const Query& query, Answer answer) {
    Fetch& fetch = open_.draft({.query = query, .answer = answer});
    return recursion_->next_query(fetch, query.asked.second).has_value();
  }

 private:
  Reply ask_behind(Fetch& fetch);
  bool make_room(Instant now);
  bool plan_query(Fetch& fetch, Instant now);
  std::optional<Ending> proceed(Fetch& fetch, Instant now);
  std::optional<Ending> take_response(Fetch& fetch, Instant now);
  Ending store(Fetch& fetch, Ending ending, Instant now);
  void end(Fetch& fetch, Ending ending, Instant now);
  void hear(Fetch& fetch, Ending ending, Instant now);
  Micros deadline_of(const Fetch& fetch) const;

  Site& site_;
  ResolverCache<CacheStore>& cache_;
  const Model& model_;
  Behind behind_;
  OpenFetches open_;
  uint64_t with_losses_ = 0;  // among the open
  Servers servers_;
  AssumedAnswers& assumed_;
  RelayedAnswer relayed_;
  std::optional<Recursion> recursion_;
};

}  // namespace dnscachesim::replay
