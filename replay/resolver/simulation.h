// The resolvers of one site, in front of the captured Internet, and what their clients got.
#pragma once

#include "replay/resolver/capture/captured_internet.h"
#include "replay/resolver/lookahead.h"
#include "replay/resolver/resolver.h"
#include "replay/resolver/timeline.h"

namespace dnscachesim::replay {

/// `Store` is `CacheStore` or `NumberedLru`. With the latter, lookups are counted only in all, and
/// not by type, kind or node.
template <typename Store>
class Simulation {
 public:
  /// `observer` may be null.
  Simulation(const Model& model, const typename Store::Spec& spec, Observer* observer = nullptr);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  [[gnu::flatten]] void run(QueryBatch& batch);
  /// Waits for the open fetches, and sums up. Nothing may run afterwards.
  Outcome finish();

  /// The query at work, counted over all batches.
  uint64_t position() const { return position_; }
  /// Each pool's, node by node.
  const std::vector<const Store*>& stores() const { return stores_; }

 private:
  using Node = Resolver<Store, CapturedInternet>;

  void run(const Query& query);
  [[gnu::noinline]] void advance_to(const Instant& now);
  void end_warmup();
  void sweep();
  void count(const Query& query, const Reply& reply);
  [[gnu::noinline]] void count_wait(Reply::Source source, bool is_failure, Micros wait);
  Moment moment(uint32_t second) const;

  // What the captured answer tells after the event, apart from the resolver's work.
  [[gnu::noinline]] void correct_ttls(const Query& query);
  [[gnu::noinline]] void add_proofs(const Query& query);
  [[gnu::noinline]] void judge_freshness(const Query& query, Served served);

  SiteState site_;
  CapturedInternet internet_;
  std::vector<std::unique_ptr<Node>> resolvers_;
  std::vector<const Store*> stores_;
  Lookahead<Store> lookahead_;

  uint64_t position_ = 0;
  Instant now_;
  uint64_t next_sweep_;
  bool is_warm_;
  HitCount during_warmup_;
  std::vector<HitCount> by_type_;
  std::vector<HitCount> by_node_;
  Timeline timeline_;
};

extern template class Simulation<CacheStore>;
extern template class Simulation<NumberedLru>;

}  // namespace dnscachesim::replay
