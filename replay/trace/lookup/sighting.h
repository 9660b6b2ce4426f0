#pragma once

#include <cstdint>
#include <vector>

namespace dnscachesim::replay {

/// An authoritative server's response to the resolver.
struct Sighting {
  enum class Kind : uint8_t {
    kReferral,  ///< to `name`, with that TTL and so many servers
    kDenial,    ///< by the zone `name`, with that negative TTL
    kAnswer,    ///< for `name`
  };

  int64_t time_ns = 0;
  uint32_t wait_micros = 0;  ///< 0 if it is not known
  uint32_t ttl = 0;
  Kind kind = Kind::kAnswer;
  uint8_t servers = 0;
  std::vector<uint8_t> name;  ///< in lower case
};

}  // namespace dnscachesim::replay
