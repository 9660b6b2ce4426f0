// Runs of one recording, side by side.
#pragma once

#include <map>

#include "replay/studies/sizing/capacity_search.h"
#include "replay/studies/sizing/sizing.h"

namespace dnscachesim::replay {

class Trials {
 public:
  using PointsByLimit = std::map<uint64_t, SizePoint>;
  using TrialAt = std::function<Trial(uint64_t limit)>;

  /// All outlive it. `stop` may be null.
  Trials(const SizingOptions& options, const Recording& recording, const std::atomic<bool>* stop)
      : options_(options), recording_(recording), stop_(stop) {}

  /// They start in order. A result is empty if it was stopped.
  std::vector<std::optional<SizePoint>> run(const std::vector<Trial>& trials);

  /// Leaves out those that were stopped.
  void add(const std::vector<uint64_t>& limits, PointsByLimit& points, const TrialAt& trial_at);

  /// Adds to `points` until it has the least limit that reaches the goal, to within one of its
  /// `parts`. With `peak` nothing is evicted. Empty if none reaches it, or it was stopped.
  std::optional<uint64_t> search(double goal, uint64_t peak, PointsByLimit& points,
                                 const TrialAt& trial_at, uint64_t parts = CapacitySearch::kTenths);

  const SizingOptions& options() const { return options_; }

 private:
  const SizingOptions& options_;
  const Recording& recording_;
  const std::atomic<bool>* stop_;
  uint64_t runs_done_ = 0;
};

}  // namespace dnscachesim::replay
