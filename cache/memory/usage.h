// What a cache's memory is spent on. docs/cache-model.md defines the figures.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string_view>

namespace dnscachesim::cache {

/// Allocated bytes by part.
struct Breakdown {
  uint64_t keys = 0;
  uint64_t record_data = 0;
  uint64_t record_overhead =
      0;  ///< owners, types, TTLs, lengths, pointers, unused parts of variants
  uint64_t entry_overhead = 0;  ///< expiry, flags, list heads, padding
  uint64_t spare_capacity = 0;  ///< of growable lists
  uint64_t index = 0;
  uint64_t policy = 0;    ///< links inside entries, ghosts and sketches
  uint64_t rounding = 0;  ///< up to size classes

  uint64_t total() const {
    return keys + record_data + record_overhead + entry_overhead + spare_capacity + index + policy +
           rounding;
  }
  /// Each part under its name in reports.
  std::array<std::pair<std::string_view, uint64_t>, 8> parts() const;
  Breakdown& operator+=(const Breakdown& other);
};

/// Of the entries whose key has one type; the index and the policy's tables are left out.
struct TypeUsage {
  uint64_t entries = 0;
  uint64_t payload_bytes = 0;
  uint64_t allocated_bytes = 0;
};

struct MemoryUsage {
  uint64_t entries = 0;
  uint64_t payload_bytes = 0;
  uint64_t requested_bytes = 0;
  uint64_t allocated_bytes = 0;
  uint64_t resident_bytes = 0;
  /// Over the cache's life, for entries: blocks, and whatever they point to.
  uint64_t allocations = 0;
  uint64_t bytes_ever_allocated = 0;
  Breakdown breakdown;  ///< adds up to `allocated_bytes`
  std::map<uint16_t, TypeUsage> by_type;

  /// `bytes` over the number of entries, or 0 if there are none.
  double per_entry(uint64_t bytes) const {
    return entries == 0 ? 0 : static_cast<double>(bytes) / static_cast<double>(entries);
  }
  MemoryUsage& operator+=(const MemoryUsage& other);
};

}  // namespace dnscachesim::cache
