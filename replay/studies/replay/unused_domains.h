// Which registered domains fill a cache with entries that are never reused.
#pragma once

#include <string>

#include "replay/resolver/store/cache_store.h"

namespace dnscachesim::replay {

struct DomainEntries {
  std::string domain;
  uint64_t entries = 0;
  uint64_t allocated_bytes = 0;
};

struct UnusedEntries {
  uint64_t entries = 0;  ///< held at the end, and never a hit
  /// The largest first. In a large cache their figures are scaled up from an even sample.
  std::vector<DomainEntries> domains;
  bool is_estimate = false;
};

/// The stores must hold records.
UnusedEntries unused_entries(std::span<const CacheStore* const> stores, size_t most_domains);

}  // namespace dnscachesim::replay
