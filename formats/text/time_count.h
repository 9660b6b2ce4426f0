// Times that are written as a count since 1970, or since any other start.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace dnscachesim::formats {

/// Takes a count of seconds off the front of `text`, or of milli-, micro- or nanoseconds if it is
/// too large for that. Gives nanoseconds.
std::optional<int64_t> take_count(std::string_view& text);

/// The same from a number, whose fraction is rounded to six places.
std::optional<int64_t> time_from_count(double count);

}  // namespace dnscachesim::formats
