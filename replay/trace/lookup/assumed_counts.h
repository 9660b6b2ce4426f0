// How much of a replay rests on what a log did not say.
#pragma once

#include <cstdint>

namespace dnscachesim::replay {

/// In seconds.
constexpr uint32_t kDefaultAssumedTtl = 300;

/// Lookups whose answers a log did not hold in full. One lookup may be in several counts.
struct AssumedCounts {
  uint64_t learned = 0;  ///< completed from `TrafficOptions::answers_from`
  uint64_t ttls = 0;     ///< whose TTL is assumed
  uint64_t records = 0;  ///< whose records are assumed, in whole or in part
  uint32_t ttl_seconds = kDefaultAssumedTtl;
};

}  // namespace dnscachesim::replay
