#pragma once

#include <cstddef>
#include <functional>

namespace dnscachesim::replay {

/// The cores that this process may use.
unsigned default_jobs();

/// Calls `work` for each of 0 to `count` - 1, starting them in order, on at most `jobs` threads.
/// After an exception no more are started, and the first is thrown again here.
void parallel_for(size_t count, unsigned jobs, const std::function<void(size_t)>& work);

}  // namespace dnscachesim::replay
