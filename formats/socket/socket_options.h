// How to take dnstap on a Unix socket, and what came of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace dnscachesim::formats {

struct SocketOptions {
  std::string path;
  std::optional<uint32_t> group;                ///< that may send, in place of the program's own
  uint64_t buffer_bytes = uint64_t{128} << 20;  ///< for frames that wait to be read
};

struct SocketCounts {
  uint64_t senders = 0;      ///< that are connected now
  uint64_t connections = 0;  ///< since the start
  uint64_t dropped_frames = 0;
};

}  // namespace dnscachesim::formats
