// What makes a hit.
#pragma once

#include <cmath>
#include <cstdint>

namespace dnscachesim::cache {

/// From best to worst. An entry in any state but the last answers a query.
enum class Freshness : uint8_t { kFresh, kDueForPrefetch, kStale, kGone };

/// `entry` has an `expiry` and `is_failure`, as `EntryHeader` does. An answer may be served for
/// `stale_window` seconds past its expiry (RFC 8767), and a failure may not.
template <typename Header>
Freshness freshness_of(const Header& entry, uint32_t now, uint32_t stale_window = 0) {
  if (now < entry.expiry) return Freshness::kFresh;
  return now - entry.expiry < stale_window && !entry.is_failure ? Freshness::kStale
                                                                : Freshness::kGone;
}

/// A hit refreshes an entry that has at most `share` of its lifetime plus `seconds` left.
struct PrefetchRule {
  double share = 0;
  uint32_t seconds = 0;
  uint32_t min_lifetime = 0;  ///< entries that live less are never refreshed

  bool is_on() const { return share > 0 || seconds > 0; }
  bool is_due(uint32_t lifetime, uint32_t left) const {
    // The small addend keeps a product such as 0.29 * 100 from rounding down.
    return is_on() && lifetime >= min_lifetime &&
           left <= std::floor(share * lifetime + 1e-9) + seconds;
  }
};

}  // namespace dnscachesim::cache
