// What is remembered of one key or RRset, and what follows from it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "replay/trace/lookup/lookup.h"

namespace dnscachesim::replay {

enum class MissCause : uint8_t { kFirstSeen, kExpired, kEvicted, kUncacheable };
using MissCounts = std::array<uint64_t, 4>;  ///< by cause

/// One hash's history. A plain key and its RRset have the same hash, and share one of these.
/// Seconds are kept modulo 2^22, which is 48 days, so every history must be aged in time.
class KeyHistory {
 public:
  /// Takes in a TTL that a response showed for the RRset, and gives the one that its zone set.
  uint32_t recover_ttl(uint32_t now, uint32_t seen_ttl);

  uint32_t zone_ttl() const { return zone_ttl_; }

  /// Why a cache does not hold the key.
  MissCause cause_of_absence(uint32_t now) const {
    if (state_ == kUnseen) return MissCause::kFirstSeen;
    if (state_ == kNotStored) return MissCause::kUncacheable;
    const int32_t left = seconds_until(stored_expiry_, now);
    return left > 0 ? MissCause::kEvicted : MissCause::kExpired;
  }

  void note_not_stored() { state_ = kNotStored; }
  void note_stored(uint32_t expiry) {
    state_ = kStored;
    stored_expiry_ = expiry & kSecondMask;
  }

  /// Ageing brings seconds that are long past nearer, and so keeps them in the past. It comes
  /// before anything else is done at `now`. The two kinds of second may go by different clocks.
  static bool is_due_to_age(uint32_t aged_at, uint32_t now) { return now >= aged_at + kAgeEvery; }
  void age_copy(uint32_t aged_at, uint32_t now) { copy_expiry_ = aged(copy_expiry_, aged_at, now); }
  void age_stored(uint32_t aged_at, uint32_t now) {
    stored_expiry_ = aged(stored_expiry_, aged_at, now);
  }

 private:
  friend class History;

  static constexpr int kFingerprintBits = 54;
  static constexpr uint32_t kSecondMask = (1U << 22) - 1;
  static constexpr uint64_t kUnseen = 0, kNotStored = 1, kStored = 2;

  static constexpr uint32_t kAgeEvery = 1U << 19;
  static constexpr int64_t kLongAgo = int64_t{kLongestTtl} + 1;

  static uint32_t aged(uint32_t wrapped_second, uint32_t aged_at, uint32_t now) {
    const int64_t earliest = aged_at - kLongAgo;
    const int64_t second = earliest + ((wrapped_second - earliest) & kSecondMask);
    return static_cast<uint32_t>(std::max(second, now - kLongAgo) & kSecondMask);
  }
  static int32_t seconds_until(uint32_t wrapped_second, uint32_t now) {
    return static_cast<int32_t>((wrapped_second - now) << 10) >> 10;
  }

  uint64_t fingerprint_ : kFingerprintBits;  // 0: an empty slot
  uint64_t state_ : 2;
  uint64_t left_when_seen_ : 8;  // of `copy_expiry_` at the last sighting, in 255ths of `zone_ttl_`
  uint64_t zone_ttl_ : 20;
  uint64_t copy_expiry_ : 22;    // of the longest-lived copy that the real cache has shown
  uint64_t stored_expiry_ : 22;  // of the simulated cache's last entry
};
static_assert(sizeof(KeyHistory) == 16);

// A cache counts a TTL down, so the zone's is the largest seen. But a copy that outlives all known
// ones was fetched since the last sighting. If it is still short after adding that time back, the
// zone has lowered its TTL.
inline uint32_t KeyHistory::recover_ttl(uint32_t now, uint32_t seen_ttl) {
  constexpr int32_t kClockSlack = 2;  // seconds by which the capture's clock may be off
  const auto ttl = static_cast<int32_t>(std::min(seen_ttl, kLongestTtl));
  auto zone_ttl = static_cast<int32_t>(zone_ttl_);
  int32_t left = std::min(seconds_until(copy_expiry_, now), zone_ttl);
  if (ttl < zone_ttl && ttl > left + kClockSlack) {
    const int32_t unseen_for = static_cast<int32_t>(left_when_seen_) * zone_ttl / 255 - left;
    if (ttl + unseen_for + std::max(kClockSlack, zone_ttl / 8) < zone_ttl) zone_ttl = ttl;
  }
  zone_ttl = std::max(zone_ttl, ttl);
  left = std::max(left, ttl);

  zone_ttl_ = zone_ttl;
  copy_expiry_ = (now + left) & kSecondMask;
  left_when_seen_ = left == zone_ttl ? 255 : left * 255 / zone_ttl + 1;
  return zone_ttl;
}

}  // namespace dnscachesim::replay
