// The two sides of a change, `--from` and `--to`.
#pragma once

#include "cli/commands/fleet/site_result.h"

namespace dnscachesim::cli {

enum class Side : uint8_t { kFrom, kTo };

/// Bytes, a layout's name or a saved result. Of a result with several layouts, `kFrom` takes the
/// first and `kTo` the last. Throws `UsageError` if `text` is none of the three.
replay::Footprint parse_footprint(const std::string& text, Side side);

}  // namespace dnscachesim::cli
