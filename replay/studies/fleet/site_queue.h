#pragma once

#include <span>

#include "replay/trace/traffic.h"

namespace dnscachesim::replay {

/// Calls `measure` for each site on at most `jobs` threads, the largest input first, so that the
/// threads end together. Each call gets a listener of its own. `progress` hears their sum, from any
/// thread.
void for_each_site(std::span<const uint64_t> input_bytes, unsigned jobs,
                   const ProgressListener& progress,
                   const std::function<void(size_t site, const ProgressListener&)>& measure);

}  // namespace dnscachesim::replay
