#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dnscachesim::cli {

/// `; did you mean X?` for the one of `known` that `typed` is a likely slip for, or else nothing.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

}  // namespace dnscachesim::cli
