// What an outage or a restart did, against the same run without it.
#pragma once

#include "replay/resolver/model/outcome.h"
#include "replay/resolver/model/upstream_rules.h"

namespace dnscachesim::replay {

struct DisruptionEffect {
  struct Counts {
    HitCount count;  ///< a cached failure is no hit here
    uint64_t failed = 0;
    uint64_t upstream_queries = 0;
  };
  struct Interval {
    uint32_t first_second = 0;
    uint32_t seconds = 0;
    Counts disrupted;
    Counts calm;
  };

  /// Of the whole run, with its warm-up.
  Counts disrupted;
  Counts calm;
  uint64_t cached_failures = 0;        ///< among the disrupted run's hits
  uint32_t peak_upstream_queries = 0;  ///< in one second, from the first disruption on
  uint32_t calm_peak_upstream_queries = 0;
  /// From the end of the last, until a stretch of `kLookupsToJudge` starts over which the hits
  /// never fall behind the calm run's by more than a point of it. Empty if the input ends first.
  std::optional<uint32_t> recovery_seconds;
  std::vector<Interval> timeline;  ///< at most about 120, around the disruptions

  static constexpr uint64_t kLookupsToJudge = 1000;
};

DisruptionEffect::Counts sum_of(std::span<const Second> seconds);

/// Both outcomes have their `seconds`.
DisruptionEffect effect_of(const Disruptions& disruptions, const Outcome& disrupted,
                           const Outcome& calm);

}  // namespace dnscachesim::replay
