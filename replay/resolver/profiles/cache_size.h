#pragma once

#include "replay/resolver/model/outcome.h"

namespace dnscachesim::replay {

/// A cache that a recommendation has arrived at, for one node.
struct CacheSize {
  /// Bytes are those that the resolver's settings count.
  struct Need {
    uint64_t entries = 0;
    uint64_t bytes = 0;
  };

  Need whole;  ///< the size from which the pools with no setting of their own get their shares
  Need main;
  Need negative;
  Need rrsets;
  std::optional<Need> packets;

  /// A pool's limit where it had one in that unit, and otherwise the most that it held.
  static CacheSize of(const TierOutcome& tier, cache::Capacity size);
};

/// These two round up to what a person would write: two significant digits, and at most a tenth
/// more. Neither ever gives less for more.
uint64_t round_count(uint64_t count);
/// The digits count KiB, MiB or GiB.
uint64_t round_bytes(uint64_t bytes);

}  // namespace dnscachesim::replay
