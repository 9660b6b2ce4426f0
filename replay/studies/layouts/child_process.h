// Work in a process of its own, which starts with no cache behind it and leaves none.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

namespace dnscachesim::replay {

/// Forks, and returns what `work` returned in the child; nothing if `stop` became true first.
/// Throws if `work` did, or if the child died, calling it `what`. No other thread may be running.
std::optional<std::string> run_in_child(const std::string& what,
                                        const std::function<std::string()>& work,
                                        const std::atomic<bool>* stop);

}  // namespace dnscachesim::replay
