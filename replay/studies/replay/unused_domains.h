// Which registered domains fill a cache with entries that are never reused.
#pragma once

#include <string>

#include "replay/resolver/model/simulation.h"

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

/// The simulation must keep real entries.
UnusedEntries unused_entries(const Simulation& simulation, size_t most_domains);

}  // namespace dnscachesim::replay
