// Loads the memory that queries will touch, while earlier ones run.
#pragma once

#include "replay/resolver/capture/query_batch.h"
#include "replay/resolver/store/numbered_lru.h"

namespace dnscachesim::replay {

/// Call `start` for each batch, and `reach` before each of its queries runs.
template <typename Store>
class Lookahead;

/// Queries pass the stages of preloading in bursts, and a stage that needs what another has loaded
/// is a burst behind it. The stages take turns, so that their bursts do not meet.
template <>
class Lookahead<CacheStore> {
 public:
  /// The store in which the node's queries are likeliest to be found.
  void add_node(CacheStore& store) { stores_.push_back(&store); }

  void start(const QueryBatch& batch);
  void reach(const Query& query) {
    take_turn(query.place);
    stores_[query.node]->expect(probes_[query.place % probes_.size()]);
  }

 private:
  static constexpr auto kBurst = static_cast<ptrdiff_t>(kPreloadBurst);
  static constexpr ptrdiff_t kLead = 3 * kBurst;

  void take_turn(ptrdiff_t place) {
    const ptrdiff_t turn = place & (kBurst - 1);
    if (turn == 0) load_buckets(place + 3 * kBurst);
    if (turn == kBurst / 4) load_entries(place - turn + 2 * kBurst);
    if (turn == kBurst / 2) load_for_misses(place - turn + kBurst);
    if (turn == 3 * kBurst / 4) load_for_policy(place - turn + kBurst);
  }

  void load_buckets(ptrdiff_t first);
  void load_entries(ptrdiff_t first);
  void load_for_policy(ptrdiff_t first);
  void load_for_misses(ptrdiff_t first);

  template <typename Stage>
  void for_each_cache(ptrdiff_t first, Stage stage);

  std::vector<CacheStore*> stores_;
  const QueryBatch* batch_ = nullptr;
  std::span<const Query> queries_;
  std::array<cache::Probe, kLead + kBurst> probes_;  // a ring
};

template <>
class Lookahead<NumberedLru> {
 public:
  void add_node(NumberedLru& store) { store_ = &store; }

  void start(const QueryBatch& batch) { queries_ = batch.queries(); }
  void reach(const Query& query) const {
    if (query.place + kAhead < queries_.size()) store_->preload((&query)[kAhead].key.hash());
  }

 private:
  static constexpr size_t kAhead = 16;

  const NumberedLru* store_ = nullptr;
  std::span<const Query> queries_;
};

}  // namespace dnscachesim::replay
