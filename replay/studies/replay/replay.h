// Replays traffic through one cache of real entries, and through others to compare it with.
#pragma once

#include "replay/studies/driver/driver.h"
#include "replay/studies/replay/disruption.h"
#include "replay/studies/replay/unused_domains.h"

namespace dnscachesim::replay {

constexpr uint32_t kTriedStaleWindow = 86400;

struct ReplayOptions {
  TrafficOptions traffic;
  Model model;
  CacheSpec cache;
  const cache::LayoutInfo* against = nullptr;  ///< runs the same cache in this layout too
  std::optional<Model> reference;              ///< runs the same cache by these rules too
  bool verify = false;
  bool breaks_down = false;  ///< by domain and by client
  uint64_t history_limit = History::kDefaultLimit;
  ProgressListener progress;
};

struct AssumedTtlOutcome {
  uint32_t ttl = 0;
  double hit_rate = 0;
};

struct ReplayResult {
  TrafficSummary traffic;
  std::vector<LifetimeHistogram::Band> lifetimes;
  Outcome outcome;
  cache::MemoryUsage memory;  ///< of all nodes
  UnusedEntries unused;
  std::optional<Breakdown::Result> breakdown;
  uint64_t history_bytes = 0;
  std::optional<cache::MemoryUsage> against;
  std::optional<Outcome> reference;
  std::optional<DisruptionEffect> disruption;
  /// In an outage: with `kTriedStaleWindow` if the model serves nothing stale, and else with none.
  std::optional<uint64_t> failed_with_other_stale;
  std::vector<AssumedTtlOutcome> by_assumed_ttl;  ///< rising; empty if no TTL was assumed
  std::optional<uint64_t> verified_responses;
  std::vector<Warning> warnings;  ///< beyond those of the traffic
};

ReplayResult replay(const ReplayOptions& options);

/// The same for a live input, with a result at each `Interim` too. Any of them may have counted no
/// lookups. The model has no disruptions, since their counts for each second would grow.
ReplayResult watch_replay(const ReplayOptions& options,
                          const std::function<void(const ReplayResult&)>& report);

}  // namespace dnscachesim::replay
