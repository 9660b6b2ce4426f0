#pragma once

#include <string_view>

#include "replay/trace/traffic.h"

namespace dnscachesim::cli {

/// A date and time as in RFC 3339, in `zone` unless it has an offset (`2026-08-01`, `2026-08-01
/// 12:00`, `2026-08-01T12:00:30+02:00`); seconds since 1970 (`1785585600`); or a duration from the
/// first message (`10m`). Throws `UsageError`.
replay::TimeBound parse_time_bound(std::string_view text, const formats::TimeZone& zone = {});

}  // namespace dnscachesim::cli
