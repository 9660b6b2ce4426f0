// For studies that count more than a simulation does.
#pragma once

#include "replay/resolver/model/query.h"

namespace dnscachesim::replay {

/// The entry that a lookup lacked.
struct Miss {
  cache::KeyHash key = 0;
  uint32_t second = 0;
  uint16_t node = 0;
  bool expired_early = false;  ///< its zone has lowered the TTL, or an RRset of its has expired
  bool is_uncacheable = false;
};

/// An entry that a cache was given. Times are seconds.
struct Offer {
  cache::KeyHash key = 0;
  uint32_t now = 0;
  uint32_t expiry = 0;
  uint32_t servable_until = 0;
  uint32_t replaced_expiry = 0;  ///< 0 if the key had no entry
  bool was_kept = false;
  bool is_assumed = false;
};

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void missed(const Query& query, const Miss& miss) = 0;
  virtual void offered(uint32_t node, const Offer& offer) = 0;
  /// An answer came that may not be stored. `keeps_entry`: an earlier one has not been removed.
  virtual void declined(uint32_t node, cache::KeyHash key, uint32_t now, bool keeps_entry) = 0;
  /// An entry expires now, and not when it was offered to, because its zone has lowered the TTL.
  virtual void cut_short(uint32_t node, cache::KeyHash key, uint32_t now) = 0;
};

/// Tells one node's key from the same key at another. The first node changes nothing.
constexpr cache::KeyHash hash_at_node(cache::KeyHash key, uint32_t node) {
  return key + node * 0x9E3779B97F4A7C15;
}

}  // namespace dnscachesim::replay
