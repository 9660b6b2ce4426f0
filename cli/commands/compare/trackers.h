// The new result's figures, in the JSON forms of services that chart benchmarks over time.
#pragma once

#include "cli/render/render.h"

namespace dnscachesim::cli {

/// For a report of `compare`.
std::vector<Format> tracker_formats();

}  // namespace dnscachesim::cli
