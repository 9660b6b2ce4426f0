// Finds a cache's expired entries with no walk through it, so that a sweep costs what it removes.
#pragma once

#include "cache/cache.h"

namespace dnscachesim::replay {

/// It watches all entries, or the coldest. Its lists are the simulator's own, and are no part of
/// the cache's memory. What has left the cache or become warm stays in them until it is met.
class Sweeper {
 public:
  /// `cache` outlives it. If its policy keeps no order of use, all entries count as the coldest.
  Sweeper(cache::Cache& cache, bool keeps_to_coldest);
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;

  /// Removes the entries that had expired by `second`, among so many that were used longest ago.
  void sweep(uint32_t second, uint64_t coldest);

  /// Before the entry, which may be none yet, gets this expiry.
  void note_expiry(cache::Handle entry, cache::KeyHash key, uint32_t expiry);
  void note_use(cache::Handle entry) {
    if (!cache_.header(entry).is_cold) return;
    cache_.header(entry).is_cold = false;
    --cold_count_;
  }

 private:
  struct Due {
    uint32_t expiry;
    cache::KeyHash key;

    bool operator>(const Due& other) const { return expiry > other.expiry; }
  };

  bool is_watched(cache::Handle entry) const {
    return !keeps_to_coldest_ || (entry != cache::kNoHandle && cache_.header(entry).is_cold);
  }
  bool is_bloated(size_t items) const;
  void list_again();
  void watch(cache::Handle entry);
  void watch_coldest(uint64_t count);
  cache::Handle warmest_cold();

  cache::Cache& cache_;
  const bool keeps_to_coldest_;
  bool is_listed_ = false;
  std::vector<Due> due_;              // a heap, with the first to expire on top
  std::vector<cache::KeyHash> cold_;  // from the coldest on
  uint64_t cold_count_ = 0;           // entries that are marked as cold
};

}  // namespace dnscachesim::replay
