// From one instance to a fleet. Nothing here is measured: docs/fleet.md gives the assumptions.
#pragma once

#include <span>

#include "replay/resolver/model/stats.h"
#include "replay/studies/fleet/footprint.h"

namespace dnscachesim::replay {

/// What one instance holds, before and after the change.
struct Holding {
  double entries = 0;
  double room = 0;  ///< entries when it is full; `entries` if it has no limit
  Memory from;
  Memory to;
  double kept_share = 1;  ///< of the entries: a change of policy has another number in `to`

  /// The room that the memory of `from` has for entries of `to`.
  double grown_room() const {
    return entries == 0 ? room : room * kept_share * from.allocated / to.allocated;
  }
};

struct Deployment {
  uint64_t instances = 1;
  double overhead = 0;              ///< bytes of each instance outside its cache
  std::optional<double> occupancy;  ///< the share of its room that each fills, if that is known
};

/// With no known occupancy, the low end of a saving counts this share of the entries. Cloudflare's
/// fleet freed about 100 TB, where multiplying gives 133 TB.
constexpr double kCautiousShare = 0.75;

struct BeforeAfter {
  double before = 0;
  double after = 0;

  double saved() const { return before - after; }
  double saved_share() const { return saved() / before; }
  BeforeAfter times(double factor) const { return {before * factor, after * factor}; }
  BeforeAfter& operator+=(const BeforeAfter& other);
};

/// Sums over instances.
struct Projection {
  uint64_t instances = 0;
  double entries = 0;
  double room = 0;
  BeforeAfter allocated;
  /// The cache's resident bytes, or its allocated bytes if a side has none, plus the overhead.
  BeforeAfter process;
  double overhead = 0;
  double saved_when_full = 0;  ///< allocated bytes
  /// The least and the most that is saved, by allocated or resident bytes, between the cautious or
  /// known occupancy and full caches.
  double saved_low = 0;
  double saved_high = 0;

  Projection& operator+=(const Projection& other);
};

Projection project(const Holding& holding, const Deployment& deployment);

/// The least process memory that `percent` of all instances stay within (the nearest rank), before
/// and after each by itself. `sites` is not empty.
BeforeAfter instance_percentile(std::span<const Projection> sites, unsigned percent);

/// What one instance's cache did in the counted part of its traffic.
struct Service {
  uint64_t entries = 0;
  uint64_t lookups = 0;
  uint64_t hits = 0;
  uint64_t upstream_fetches = 0;
  uint64_t upstream_queries = 0;
  uint64_t seconds = 1;
  uint64_t joined = 0;
  std::optional<uint64_t> failed;  ///< a result saved by 1.0 does not say
  Waits waits;
  uint64_t peak_entries = 0;  ///< with every node as full as the fullest was

  uint64_t answered() const { return lookups - std::min(lookups, failed.value_or(0)); }
  double queries_per_second() const { return share_of(upstream_queries, seconds); }
};

/// What the clients of many instances wait. Each instance weighs what its rate of lookups does.
class FleetWaits {
 public:
  void add(const Service& service, uint64_t instances);
  Latency latency() const { return waits_.latency(answered_per_second_); }

 private:
  Waits waits_;
  double answered_per_second_ = 0;
};

/// One instance after a change of policy, in the least cache that has the hit rate from before.
struct PolicyChange {
  Service service;
  cache::Capacity capacity;  ///< of each node
  /// Allocated bytes in the new layout with the old policy: at the old capacity, and without the
  /// room that this policy can spare too.
  double relaid_bytes = 0;
  double trimmed_bytes = 0;
  double peak_relaid_bytes = 0;
  double peak_trimmed_bytes = 0;
};

/// What a change of policy saves, step by step. Sums over instances, with rates as in
/// `Reinvestment`.
struct SplitSaving {
  double by_layout = 0;  ///< allocated bytes, as are the next two
  double by_spare_room = 0;
  double by_policy = 0;
  double entries_after = 0;
  double lookups_per_second = 0;
  BeforeAfter hits_per_second;

  BeforeAfter hit_rate() const { return hits_per_second.times(1 / lookups_per_second); }
  SplitSaving& operator+=(const SplitSaving& other);
};

/// `projection` is that of `holding`.
SplitSaving split_saving(const Holding& holding, const Projection& projection,
                         const Service& before, const PolicyChange& change);

/// Keeping the memory and growing the cache. Sums over instances, as rates, so that captures of
/// different lengths weigh what their traffic does.
struct Reinvestment {
  BeforeAfter entries;
  double room = 0;  ///< entries that the larger caches would hold when full
  double lookups_per_second = 0;
  BeforeAfter hits_per_second;
  BeforeAfter fetches_per_second;
  BeforeAfter queries_per_second;  ///< upstream

  BeforeAfter hit_rate() const { return hits_per_second.times(1 / lookups_per_second); }
  Reinvestment& operator+=(const Reinvestment& other);
};

Reinvestment reinvest(const Holding& holding, const Service& before, const Service& grown,
                      uint64_t instances);

}  // namespace dnscachesim::replay
