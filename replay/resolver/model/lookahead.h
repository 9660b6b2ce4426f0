// Fetches the memory that steps will touch, while earlier steps run.
#pragma once

#include "replay/resolver/model/node.h"

namespace dnscachesim::replay {

/// Steps pass the stages of preloading in bursts, and a stage that needs what another has fetched
/// is a burst behind it. The stages take turns, so that their bursts do not meet.
class Lookahead {
 public:
  static constexpr auto kBurst = static_cast<ptrdiff_t>(kPreloadBurst);
  static constexpr ptrdiff_t kLead = 3 * kBurst;

  /// `nodes` are by `Step::cache`, and outlive this.
  explicit Lookahead(const std::vector<Node*>& nodes) : nodes_(nodes) {}

  /// `plan` is null for caches of sizes.
  void start(std::span<const Step> steps, const Plan* plan) {
    steps_ = steps;
    plan_ = plan;
  }

  /// Call it before each step runs, starting at `-kLead`.
  void reach(ptrdiff_t step) {
    const ptrdiff_t turn = step & (kBurst - 1);
    if (turn == 0) fetch_buckets(step + 3 * kBurst);
    if (turn == kBurst / 4) fetch_entries(step - turn + 2 * kBurst);
    if (turn == kBurst / 2) fetch_for_misses(step - turn + kBurst);
    if (turn == 3 * kBurst / 4) fetch_for_policy(step - turn + kBurst);
  }

  /// For the step that was reached last.
  const cache::Probe& probe(size_t step) const { return probes_[step % probes_.size()]; }

 private:
  void fetch_buckets(ptrdiff_t first);
  void fetch_entries(ptrdiff_t first);
  void fetch_for_policy(ptrdiff_t first);
  void fetch_for_misses(ptrdiff_t first);

  template <typename Stage>
  void for_each_cache(ptrdiff_t first, Stage stage);

  const std::vector<Node*>& nodes_;
  std::span<const Step> steps_;
  const Plan* plan_ = nullptr;
  std::array<cache::Probe, kLead + kBurst> probes_;  // a ring
};

}  // namespace dnscachesim::replay
