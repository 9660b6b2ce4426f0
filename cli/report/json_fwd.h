#pragma once

#include <nlohmann/json_fwd.hpp>

namespace dnscachesim::cli {

template <typename T, typename = void>
struct JsonConversion;

/// A result's data: `nlohmann::ordered_json` with the conversions of json.h. Adding a member or an
/// item invalidates references to its siblings, and to all that they hold.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, int64_t,
                                  uint64_t, double, std::allocator, JsonConversion>;

}  // namespace dnscachesim::cli
