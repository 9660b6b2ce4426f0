// Turns demand into steps, by one model's rules.
#pragma once

#include <functional>

#include "replay/model/plan.h"
#include "replay/model/router.h"
#include "replay/model/truncations.h"

namespace dnscachesim::replay {

class Planner {
 public:
  /// Says whether a lookup is to be planned.
  using Filter = std::function<bool(const Exchange&)>;

  Planner(const Model& model, uint64_t history_limit)
      : model_(model), history_(history_limit), router_(model) {}

  /// From now on, each step gets the size that its entry would have in `layout`.
  void measure_sizes_in(const cache::LayoutInfo& layout) { measuring_layout_ = layout.make(); }
  void keep_only(Filter filter) { filter_ = std::move(filter); }

  /// Calls `consume` with each plan in turn. A plan lasts until that call returns.
  void plan(DemandBatch demands, const std::function<void(const Plan&)>& consume);

  History& history() { return history_; }
  const History& history() const { return history_; }

 private:
  // Enough lookups to keep the memory system busy, and few enough to stay in the first caches.
  static constexpr size_t kLookupsPerPlan = 64;

  void add_lookup(Exchange& exchange);
  void describe_whole(const Exchange& exchange, Step& step);
  void add_pieces(Exchange& exchange);
  void add_shared_rrsets(Exchange& exchange, const Step& whole);
  void add_rrsets(Exchange& exchange, const Step& whole);

  template <typename Predicate>
  void add_piece(Exchange& exchange, Step step, const cache::KeyFields& key,
                 Predicate includes_rrset);
  void finish_step(Exchange& exchange, const cache::Key& key, Plan::Piece piece,
                   uint32_t zone_lifetime);

  Model model_;
  History history_;
  std::unique_ptr<cache::Layout> measuring_layout_;
  Filter filter_;
  Router router_;
  Truncations truncations_;
  std::vector<Exchange> exchanges_{kLookupsPerPlan};
  Plan plan_;
};

}  // namespace dnscachesim::replay
