// What one simulated cache did. Stats leave out the warm-up; the timeline does not.
#pragma once

#include <map>
#include <vector>

#include "replay/resolver/model/room.h"
#include "replay/resolver/model/size_model.h"
#include "replay/resolver/model/tally.h"

namespace dnscachesim::replay {

/// The state at the start of a second, with totals since the start of the run.
struct Moment {
  uint32_t second = 0;
  HitCount count;
  uint64_t entries = 0;
  uint64_t allocated_bytes = 0;
};

struct NodeOutcome {
  HitCount count;
  uint64_t entries = 0;
  uint64_t allocated_bytes = 0;
};

/// One pool of one tier. Peaks are those of the node that had the highest.
struct PoolOutcome {
  PoolKind kind = PoolKind::kMain;
  Room room;
  cache::Capacity capacity;  ///< of each node
  uint64_t entries = 0;      ///< at the end, over all nodes
  ModelledBytes modelled;
  uint64_t evictions = 0;
  uint64_t peak_entries = 0;
  uint64_t peak_allocated_bytes = 0;
  uint64_t peak_measured_bytes = 0;  ///< resident in our own cache, if that holds records
  uint64_t peak_setting_bytes = 0;
  uint64_t peak_resident_bytes = 0;  ///< modelled
};

struct TierOutcome {
  HitCount count;  ///< of what reached it, the front's refreshes included
  uint64_t entries = 0;
  uint64_t allocated_bytes = 0;
  uint64_t evictions = 0;
  uint64_t most_entries = 0;  ///< in any one cache
  /// The size with which none of its caches would fill, in the unit of the run's capacity.
  uint64_t peak_used = 0;
  ModelledBytes modelled;
  std::vector<PoolOutcome> pools;

  /// Peaks are what one node must be given: the sum of each pool's highest at any node. An
  /// allocator seldom gives one pool what another has freed.
  uint64_t peak_resident_bytes() const { return peak_of(&PoolOutcome::peak_resident_bytes, true); }
  uint64_t peak_entries() const { return peak_of(&PoolOutcome::peak_entries); }
  uint64_t peak_allocated_bytes() const { return peak_of(&PoolOutcome::peak_allocated_bytes); }
  uint64_t peak_measured_bytes() const { return peak_of(&PoolOutcome::peak_measured_bytes); }

  /// In our own cache, messages hold their records, and shared RRsets take no room.
  uint64_t peak_of(uint64_t PoolOutcome::*peak, bool with_shared_rrsets = false) const {
    uint64_t sum = 0;
    for (const PoolOutcome& pool : pools)
      sum += with_shared_rrsets || pool.kind != PoolKind::kRrsets ? pool.*peak : 0;
    return sum;
  }
};

struct Outcome {
  Stats stats;
  std::map<uint16_t, HitCount> by_type;
  uint32_t counted_seconds = 0;
  Micros first_lookup{};
  std::vector<Moment> timeline;  ///< at most about 120, the last at the end of the run

  std::vector<Second> seconds;     ///< only with `Model::counts_seconds`
  std::vector<TierOutcome> tiers;  ///< the front first, if there is one

  /// Of the back tier at the end, over all nodes.
  uint64_t entries = 0;
  uint64_t allocated_bytes = 0;
  uint64_t duplicated_entries = 0;  ///< copies beyond the first of a key
  uint64_t stale_bytes = 0;         ///< in expired entries that may still be served
  ModelledBytes modelled;
  std::vector<NodeOutcome> nodes;

  uint64_t evictions = 0;  ///< entries evicted or turned away, the warm-up included

  double fetches_per_second() const { return share_of(stats.upstream_fetches, counted_seconds); }
  double queries_per_second() const { return share_of(stats.upstream_queries, counted_seconds); }
  /// The busiest node's lookups over the mean.
  double load_skew() const {
    uint64_t most = 0;
    for (const NodeOutcome& node : nodes) most = std::max(most, node.count.lookups);
    return share_of(most * nodes.size(), stats.all.lookups);
  }
};

}  // namespace dnscachesim::replay
