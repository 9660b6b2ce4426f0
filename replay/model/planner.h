// Turns demand into steps, by one model's rules.
#pragma once

#include <functional>

#include "cache/hash_table.h"
#include "replay/model/plan.h"
#include "replay/model/router.h"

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
  static constexpr size_t kLookupsPerPlan = 48;

  struct Truncation {
    uint32_t second;
    uint32_t node;
  };

  void add_lookup(Exchange& exchange);
  Step common_step(const Exchange& exchange);
  void add_shared_rrsets(Exchange& exchange, const Step& common);
  void add_rrsets(Exchange& exchange, const Step& common);

  template <typename Predicate>
  void add_piece(Exchange& exchange, Step step, const cache::KeyFields& key,
                 Predicate includes_rrset);
  void add_step(const Step& step, const Plan::Contents& contents, uint32_t zone_lifetime);

  Model model_;
  History history_;
  std::unique_ptr<cache::Layout> measuring_layout_;
  Filter filter_;
  Router router_;
  cache::HashTable<Truncation> truncations_;  // that await their retry
  size_t truncations_to_prune_at_ = 0;
  std::vector<Exchange> exchanges_{kLookupsPerPlan};
  Plan plan_;
};

}  // namespace dnscachesim::replay
