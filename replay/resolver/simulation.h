// The resolvers of one site, in front of the captured Internet, and what their clients got.
#pragma once

#include <list>

#include "replay/resolver/layer_nodes.h"
#include "replay/resolver/lookahead.h"
#include "replay/resolver/timeline.h"

namespace dnscachesim::replay {

/// `Store` is `CacheStore` or `NumberedLru`. With the latter, lookups are counted only in all, and
/// not by type, kind, node or tier.
template <typename Store>
class Simulation {
 public:
  /// `observer` may be null. It hears of the last layer's entries.
  Simulation(const Model& model, const typename Store::Spec& spec, Observer* observer = nullptr);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  using CountListener = std::function<void(const Query& query, bool is_hit)>;
  /// It hears of each lookup after the warm-up.
  void on_each_count(CountListener listener) {
    count_listener_ = std::move(listener);
    counts_more_ = true;
  }

  /// The batch has one behind it for each further layer.
  [[gnu::flatten]] void run(QueryBatch& batch);
  /// Waits for the open fetches, and sums up. Nothing may run afterwards.
  Outcome finish();
  /// Sums up with fetches still open, and changes nothing.
  Outcome so_far() const;

  /// The query at work, counted over all batches.
  uint64_t position() const { return position_; }
  /// Those of the back tier that hold answers.
  const std::vector<const Store*>& stores() const { return stores_; }
  /// Of each of those.
  const std::vector<Room>& rooms() const { return rooms_; }

 private:
  void run(const Query& query);
  [[gnu::noinline]] void begin(Micros first_lookup);
  [[gnu::noinline]] void advance_to(const Instant& now);
  [[gnu::noinline]] void run_until(Micros time);
  void wake_fetches_until(Micros time);
  void end_warmup();
  void count(const Query& query, const Reply& reply);
  [[gnu::noinline]] void count_rarer(const Query& query, const Reply& reply);
  Moment moment(uint32_t second) const;
  void add_back_tier(Outcome& outcome) const;

  Site site_;
  const Model model_;
  cache::Capacity size_;
  std::list<LayerNodes<Store>> layers_;  // from the client's side
  LayerNodes<Store>* first_ = nullptr;
  std::vector<const Store*> stores_;
  std::vector<Room> rooms_;
  Lookahead<Store> lookahead_;
  const bool has_metadata_ = model_.needs_metadata();

  uint64_t position_ = 0;
  Micros first_lookup_{};
  Instant now_;
  Micros restart_at_ = Micros::max();
  bool is_warm_;
  bool counts_more_ = model_.counts_seconds;  // of every lookup
  CountListener count_listener_;
  HitCount during_warmup_;
  std::vector<HitCount> by_type_;
  std::vector<HitCount> by_node_;  // of the back tier, had every lookup gone there
  std::span<const Query> back_queries_;
  Timeline timeline_;
};

extern template class Simulation<CacheStore>;
extern template class Simulation<NumberedLru>;

}  // namespace dnscachesim::replay
