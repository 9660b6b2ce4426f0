// Sizes as a real resolver's configuration would give them, and what they come to.
#pragma once

#include "replay/studies/sizing/recording.h"

namespace dnscachesim::replay {

/// One configuration, replayed.
struct Provision {
  Model model;  ///< of the tier that is sized
  SizePoint point;
  /// Modelled, of one node's process once its caches are full. Empty if one of them has no limit.
  std::optional<uint64_t> full_bytes;
};

/// Sizes on the way to the horizon, which the input is too short to test.
struct ProjectedProvision {
  Model model;
  uint64_t full_bytes = 0;
};

/// On the sizes of the configuration that runs today.
struct Verdict {
  enum class Size : uint8_t { kTooSmall, kAboutRight, kTooLarge };
  enum class Ground : uint8_t {
    kMeasured,
    kProjected,      ///< for the horizon
    kProcessMemory,  ///< the limit on that
    kUntested,       ///< the input does not show how the need grows
  };

  Size size = Size::kAboutRight;
  Ground ground = Ground::kMeasured;
  Provision advised;  ///< by the run's rules, which may differ from today's
};

struct Provisions {
  std::optional<Provision> recommended;  ///< in round figures, and within the process's memory
  std::optional<Provision> largest;      ///< that the process's memory holds, if any does
  bool is_held_back = false;             ///< then the recommended one is the largest
  std::optional<std::pair<ProjectedProvision, ProjectedProvision>> by_horizon;  ///< low and high
  std::optional<Provision> today;
  std::optional<Provision> present;  ///< today's sizes, by the run's rules
  std::optional<Verdict> verdict;
};

}  // namespace dnscachesim::replay
