// Turns demand into steps, by one model's rules.
#pragma once

#include <functional>

#include "replay/resolver/model/lifetimes.h"
#include "replay/resolver/model/plan.h"
#include "replay/resolver/model/router.h"
#include "replay/resolver/model/truncations.h"

namespace dnscachesim::replay {

class Planner {
 public:
  explicit Planner(const Model& model) : model_(model), router_(model), plan_(model.ttl) {}

  /// From now on, each step gets the size that its entry would have in `layout`.
  void measure_sizes_in(const cache::LayoutInfo& layout) { measuring_layout_ = layout.make(); }

  /// The demands' TTLs must have been recovered. Calls `consume` with each plan in turn, which
  /// lasts until that call returns.
  void plan(LookupBatch demands, const std::function<void(const Plan&)>& consume);

  const LifetimeHistogram& lifetimes() const { return lifetimes_; }

 private:
  // Few enough to stay in the processor's first caches.
  static constexpr size_t kLookupsPerPlan = 256;

  void preload(LookupBatch demands, size_t current) const;
  void add_lookup(const Lookup& demand);

  uint32_t lifetime_of(const Lookup& demand) const;
  void describe_whole(const Lookup& demand, Step& step);
  void route(const Lookup& demand, Step& step);
  void finish_step(const Lookup& demand, const cache::Key& key, Plan::Piece piece,
                   uint32_t zone_lifetime);
  void annotate_last_step(uint32_t zone_lifetime);

  // For models that store RRsets; see planner_rrsets.cpp.
  struct Whole;
  void split_last_step(const Lookup& demand, const cache::Key& key);
  void add_shared_rrsets(const Whole& whole);
  void add_rrsets(const Whole& whole);
  void add_piece(const Whole& whole, Step step, const cache::KeyFields& key, size_t first_rrset,
                 size_t end_rrset);

  Model model_;

  bool needs_notes_ = model_.needs_notes();
  std::unique_ptr<cache::Layout> measuring_layout_;
  Router router_;
  Truncations truncations_;
  LifetimeHistogram lifetimes_;
  Plan plan_;
};

}  // namespace dnscachesim::replay
