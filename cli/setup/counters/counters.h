// What a real resolver's own counters say of its cache.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace dnscachesim::cli {

struct Counters {
  std::string_view resolver;  ///< its profile's name
  std::string_view source;    ///< such as `rndc stats`
  double lookups = 0;         ///< above 0
  double hits = 0;
  std::optional<double> own_bytes;       ///< of the cache, by the resolver's own count
  std::optional<double> resident_bytes;  ///< of the process
  std::optional<double> seconds;         ///< over which it counted
  std::optional<double> start_time;      ///< of the process, in seconds since 1970
  std::optional<double> prefetches;
  std::optional<double> stale_hits;
  bool books_stale_as_miss = false;
  std::string_view bias;  ///< why its hit rate is above ours, if no counter means what ours does

  double hit_rate() const { return hits / lookups; }
};

/// Throws `std::runtime_error`, which names the file, unless it has one resolver's hit rate.
Counters read_counters(const std::string& path);

}  // namespace dnscachesim::cli
