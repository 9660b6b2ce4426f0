// A sweep over a sample of a long recording, which says where exact runs are needed.
#pragma once

#include "replay/studies/sizing/trials.h"

namespace dnscachesim::replay {

/// All of its points are estimates.
struct Draft {
  static constexpr double kSample = 0.04;

  SizePoint ceiling;
  Trials::PointsByLimit points;
  uint64_t least = 0;  ///< the limit that reaches the goal

  /// Whether its estimates come near the exact ceiling, and the exact run that reaches the goal.
  /// Their errors grow to cover the gap.
  bool agrees_with(const SizePoint& exact_ceiling, const SizePoint& exact_least);
  /// Those at `limits` that are known well enough.
  Trials::PointsByLimit points_to_show(const std::vector<uint64_t>& limits) const;
};

/// If runs are slow, and the user has left the choice of them open.
bool is_worth_a_draft(const SizingOptions& options, const Variant& variant,
                      const Recording& recording);

/// Empty if the sample is too small to go by, or it was stopped. It takes one thread.
std::optional<Draft> make_draft(SizingOptions options, const Variant& variant,
                                const Recording& recording, const std::atomic<bool>* stop);

}  // namespace dnscachesim::replay
