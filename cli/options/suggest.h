#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dnscachesim::cli {

/// The one of `known`, which is not empty, that takes the fewest slips to get `typed` from.
const std::string& nearest(std::string_view typed, const std::vector<std::string>& known);

/// `; did you mean X?` for the one of `known` that `typed` is a likely slip for, or else nothing.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

}  // namespace dnscachesim::cli
