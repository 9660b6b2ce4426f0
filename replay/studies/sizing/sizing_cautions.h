#pragma once

#include "replay/studies/sizing/sizing.h"

namespace dnscachesim::replay {

/// About the first variant, of which `recording` is the recording.
std::vector<Warning> sizing_warnings(const SizingOptions& options, const SizingResult& result,
                                     const Recording& recording);

}  // namespace dnscachesim::replay
