// How the size that a cache needs grew over the input, and where that may lead. docs/sizing.md
// gives the projection's measured errors.
#pragma once

#include "replay/studies/sizing/recording.h"

namespace dnscachesim::replay {

constexpr uint32_t kDefaultHorizon = 86400;

struct Growth {
  /// What the input up to `second` needed, in the unit of the sweep. Interpolated between its runs.
  struct Need {
    uint32_t second = 0;
    double size = 0;
  };
  /// Of the size that the whole input needs.
  struct Factors {
    double low = 1;
    double high = 1;
  };

  std::vector<Need> needs;    ///< by rising second; those that the runs do not enclose are left out
  double in_second_half = 1;  ///< the factor by which it grew
  bool is_settled = true;
  /// Only if it is not settled, and the horizon is after the end of the input.
  std::optional<Factors> by_horizon;
  /// The factor to allow for in a cache that shrinks. Empty if the input cannot tell.
  std::optional<double> at_most;
};

struct GrowthTerms {
  /// The goal is a hit rate, or else so much under the ceiling's.
  std::optional<double> target;
  double allowance = 0;
  double longest_life = 0;  ///< seconds for which all but a few answers can give hits
  uint32_t horizon = 0;
  uint32_t warmup = 0;
  double sample = 1;  ///< the share of keys that the runs had
};

/// `points` are runs of one policy over the same lookups as `ceiling`, by limit.
Growth growth_of(const SizePoint& ceiling, const std::map<uint64_t, SizePoint>& points,
                 const GrowthTerms& terms);

}  // namespace dnscachesim::replay
