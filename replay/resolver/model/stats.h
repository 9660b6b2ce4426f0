// What a simulation counts.
#pragma once

#include <array>
#include <vector>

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
  HitCount& operator+=(const HitCount& other) {
    lookups += other.lookups;
    hits += other.hits;
    return *this;
  }
};

/// In seconds. The mean is exact, and a percentile within 3%.
struct Latency {
  double mean = 0;
  double p50 = 0;
  double p90 = 0;
  double p99 = 0;
};

/// The waits that were longer than 0, in bands of 32 to each doubling.
class Waits {
 public:
  struct Band {
    double lookups = 0;  ///< with a fraction, once weighted
    double micros = 0;   ///< their sum
  };

  void add(double micros, double lookups = 1);
  void add(const Waits& other, double weight);

  /// From short to long. Some are empty.
  const std::vector<Band>& bands() const { return bands_; }
  /// Over so many lookups, of which those that were not added waited for nothing.
  Latency latency(double lookups) const;

 private:
  std::vector<Band> bands_;
};

struct Stats {
  HitCount all;
  HitCount negative;              ///< by the captured answer
  MissCounts miss_causes{};       ///< for the caller to fill in; see `MissCauses`
  uint64_t joined = 0;            ///< among the misses
  uint64_t rebuilt = 0;           ///< among the misses; see `Reply::Source`
  uint64_t failed = 0;            ///< hits too
  uint64_t stale_hits = 0;        ///< among the hits
  uint64_t upstream_fetches = 0;  ///< for misses, prefetches and stale hits
  uint64_t upstream_queries = 0;  ///< of those fetches, with every step and retry
  uint64_t server_lookups = 0;    ///< among the queries: assumed, for name servers' addresses
  uint64_t prefetches = 0;
  uint64_t unused_prefetches = 0;  ///< whose entry had no hit that the old one would have missed
  uint64_t hits_past_ttl = 0;      ///< these two only if the model tracks freshness
  uint64_t hits_changed = 0;       ///< the captured answer differs from the stored one
  Waits waits;                     ///< of the lookups that did not fail

  uint64_t misses_by(MissCause cause) const { return miss_causes[static_cast<size_t>(cause)]; }
  uint64_t answered() const { return all.lookups - std::min(all.lookups, failed); }
  Latency latency() const { return waits.latency(static_cast<double>(answered())); }

  /// Counts are rounded after they are weighted.
  void add(const Stats& other, double weight = 1);
};

}  // namespace dnscachesim::replay
