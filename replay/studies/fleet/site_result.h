// One instance's figures, whether just measured or saved earlier.
#pragma once

#include <map>

#include "replay/studies/fleet/site.h"

namespace dnscachesim::replay {

/// One side of the change, in all of an instance's caches.
struct SideMemory {
  std::string name;
  /// That of a `Footprint`, or `estimated` from another layout.
  std::string basis;
  Memory bytes;  ///< at the end
  Memory peak = bytes;
};

struct SiteResult {
  uint64_t capacity = cache::Capacity::kUnlimited;  ///< of each node
  uint64_t nodes = 1;
  double room = 0;  ///< as in `Holding`
  Service service;
  SideMemory from;
  SideMemory to;
  std::optional<PolicyChange> policy_change;
  std::optional<GrownCache> grown;
  bool is_timed = false;  ///< its fetches took time, without which it has no latency
  std::vector<Warning> warnings;

  /// With the figures of its peak in place of those at its end.
  SiteResult at_peak() const;

  uint64_t entries_after() const {
    return (policy_change ? policy_change->service : service).entries;
  }
  Holding holding() const {
    return {static_cast<double>(service.entries), room, from.bytes, to.bytes,
            share_of(entries_after(), service.entries)};
  }
};

/// Measures a layout on the standard mix when it is first asked for.
class StandardMixCosts {
 public:
  explicit StandardMixCosts(cache::Cache::MakePolicy policy) : policy_(std::move(policy)) {}

  const Memory& per_entry(const cache::LayoutInfo& layout);

 private:
  cache::Cache::MakePolicy policy_;
  std::map<const cache::LayoutInfo*, Memory> measured_;
};

/// Fits a saved result to these sides. A layout that it lacks is estimated from one that it has,
/// with a warning. Its grown cache is dropped unless the sides are its own.
SiteResult with_sides(SiteResult saved, const Footprint& from, const Footprint& to,
                      StandardMixCosts& mix);

}  // namespace dnscachesim::replay
