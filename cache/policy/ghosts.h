#pragma once

#include "cache/index.h"
#include "cache/policy/policy.h"

namespace dnscachesim::cache {

/// The hashes of evicted entries, oldest first. A ghost stands for "more room would have made this
/// a hit", which stops being true when its entry would have expired.
class Ghosts {
 public:
  /// Of the entries that the ghosts stand for.
  uint64_t charge() const { return charge_; }

  void push(KeyHash hash, uint32_t charge, uint32_t expiry);
  /// Drops the oldest until `charge` is at most `limit`.
  void trim_to(uint64_t limit);
  /// Removes the key's ghost, and says whether there was one whose entry would still be live.
  bool take(KeyHash hash, uint32_t now);

  /// For the keys that have no entry.
  void preload(std::span<const Probe> probes) const {
    for (const Probe& probe : probes)
      index_.preload(probe.hash * KeyHash{probe.entry == kNoHandle});
  }
  uint64_t allocated_bytes() const { return ring_.pages().size() + index_.pages().size(); }
  uint64_t resident_bytes() const { return ring_.pages().resident() + index_.pages().resident(); }

 private:
  struct Ghost {
    KeyHash hash;
    uint32_t expiry;
    uint32_t charge;  // 0: taken, and waiting to reach the end of the ring
  };

  Handle place(size_t age_order) const {
    const size_t at = oldest_ + age_order;
    return static_cast<Handle>(at >= ring_.size() ? at - ring_.size() : at);
  }
  void erase(Handle at);
  void repack();

  PageArray<Ghost> ring_;
  Index index_;  // to places in the ring, counted from 1
  size_t oldest_ = 0;
  size_t used_ = 0;  // places, those of taken ghosts included
  size_t count_ = 0;
  uint64_t charge_ = 0;
};

}  // namespace dnscachesim::cache
