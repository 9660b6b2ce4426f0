// Tells whether work has been done already, without reading its input through.
#pragma once

#include <string>
#include <vector>

namespace dnscachesim::replay {

/// A hash, in hex, of `text` and of each file's size, time of change, and first and last 64 KiB.
/// Paths play no part, so the files may move. Throws if one cannot be read.
std::string fingerprint(std::string_view text, const std::vector<std::string>& files = {});

}  // namespace dnscachesim::replay
