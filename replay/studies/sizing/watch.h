// Hit rate against capacity for a live input, which is too long to record.
#pragma once

#include "replay/studies/sizing/sizing.h"

namespace dnscachesim::replay {

/// Runs a cache of each variant, policy and limit side by side, with a result at each `Interim` and
/// at the end. Results hold the curves' points alone, since a ceiling takes an unlimited cache, and
/// may have counted no lookups. `options` has limits, no sample and only real policies.
SizingResult watch_sizes(const SizingOptions& options,
                         const std::function<void(const SizingResult&)>& report);

}  // namespace dnscachesim::replay
