// What one simulated cache did. Counts leave out the warm-up; the timeline does not.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "replay/resolver/model/size_model.h"
#include "replay/trace/history/key_history.h"

namespace dnscachesim::replay {

inline double share_of(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

struct HitCount {
  uint64_t lookups = 0;
  uint64_t hits = 0;

  uint64_t misses() const { return lookups - hits; }
  double rate() const { return share_of(hits, lookups); }
  void add(bool is_hit) {
    ++lookups;
    hits += is_hit ? 1 : 0;
  }
};

/// The state at the start of a second, with totals since the start of the run.
struct Moment {
  uint32_t second = 0;
  HitCount count;
  uint64_t entries = 0;
  uint64_t allocated_bytes = 0;
};

struct Counts {
  HitCount all;
  HitCount negative;
  MissCounts miss_causes{};       ///< for the caller to fill in; see `MissCauses`
  uint64_t upstream_fetches = 0;  ///< for misses, prefetches and stale hits
  uint64_t stale_hits = 0;        ///< among the hits
  uint64_t prefetches = 0;
  uint64_t unused_prefetches = 0;  ///< whose entry had no hit that the old one would have missed
  uint64_t hits_past_ttl = 0;      ///< these two only if the model tracks freshness
  uint64_t hits_changed = 0;       ///< the captured answer differs from the stored one

  uint64_t misses_by(MissCause cause) const { return miss_causes[static_cast<size_t>(cause)]; }
};

struct NodeOutcome {
  HitCount count;
  uint64_t entries = 0;
  uint64_t allocated_bytes = 0;
};

struct Outcome {
  Counts counts;
  std::map<uint16_t, HitCount> by_type;
  uint32_t counted_seconds = 0;
  std::vector<Moment> timeline;  ///< at most about 120, the last at the end of the run

  /// At the end, over all nodes.
  uint64_t entries = 0;
  uint64_t allocated_bytes = 0;
  uint64_t most_entries = 0;        ///< in any one cache
  uint64_t duplicated_entries = 0;  ///< copies beyond the first of a key
  uint64_t stale_bytes = 0;         ///< in expired entries that may still be served
  ModelledBytes modelled;
  std::vector<NodeOutcome> nodes;

  uint64_t evictions = 0;  ///< entries evicted or turned away, the warm-up included
  /// The most that any one cache held, in the capacity's unit: with so much room, it never fills.
  uint64_t peak_used = 0;

  double fetches_per_second() const { return share_of(counts.upstream_fetches, counted_seconds); }
  /// The busiest node's lookups over the mean.
  double load_skew() const {
    uint64_t most = 0;
    for (const NodeOutcome& node : nodes) most = std::max(most, node.count.lookups);
    return share_of(most * nodes.size(), counts.all.lookups);
  }
};

}  // namespace dnscachesim::replay
