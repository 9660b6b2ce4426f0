// Counts the lookups of one run: by type and node, over time, and apart from the warm-up.
#pragma once

#include "replay/resolver/model/model.h"
#include "replay/resolver/model/step.h"
#include "replay/resolver/model/timeline.h"

namespace dnscachesim::replay {

/// What a run's caches hold at some moment.
struct Holdings {
  uint64_t entries = 0;
  uint64_t allocated_bytes = 0;
};

class Tally {
 public:
  explicit Tally(const Model& model);

  uint32_t now() const { return now_; }
  bool is_warm() const { return is_warm_; }
  Counts& counts() { return counts_; }

  /// Call it before the first lookup of each second. `holdings()` is asked for now and then.
  template <typename HoldingsSource>
  void advance_to(uint32_t second, HoldingsSource holdings) {
    now_ = second;
    if (timeline_.wants(second)) timeline_.add(moment(second, holdings()));
    if (!is_warm_ && second >= warmup_) end_warmup();
  }

  /// `step` ends a lookup.
  void count(const Step& step, bool is_hit) {
    counts_.all.add(is_hit);
    if (step.is_negative) counts_.negative.add(is_hit);
    if (step.qtype >= by_type_.size()) by_type_.resize(size_t{step.qtype} + 1);
    by_type_[step.qtype].add(is_hit);
    by_cache_[step.cache].add(is_hit);
  }

  /// With the counts, the timeline and the totals held. The rest is for the caller to add.
  Outcome outcome(Holdings at_end) const;

 private:
  Moment moment(uint32_t second, Holdings holdings) const;
  void end_warmup();

  uint32_t warmup_;
  uint32_t pools_;
  uint32_t now_ = 0;
  bool is_warm_;
  HitCount during_warmup_;
  Counts counts_;
  std::vector<HitCount> by_type_;
  std::vector<HitCount> by_cache_;
  Timeline timeline_;
};

}  // namespace dnscachesim::replay
