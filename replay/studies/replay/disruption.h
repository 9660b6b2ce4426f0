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

  /// The rest is from the start of the first disruption on.
  Counts disrupted;
  Counts calm;
  uint32_t peak_upstream_queries = 0;  ///< in one second
  uint32_t calm_peak_upstream_queries = 0;
  /// From the end of the last, until a stretch of `kLookupsToJudge` starts whose hit rate is within
  /// a point of the calm run's. Empty if the input ends first.
  std::optional<uint32_t> recovery_seconds;
  std::vector<Interval> timeline;  ///< at most about 120, around the disruptions

  static constexpr uint64_t kLookupsToJudge = 1000;
};

/// Both outcomes have their `seconds`.
DisruptionEffect effect_of(const Disruptions& disruptions, const Outcome& disrupted,
                           const Outcome& calm);

}  // namespace dnscachesim::replay
