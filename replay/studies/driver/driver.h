// Reads the input once, and feeds any number of simulations.
#pragma once

#include <deque>

#include "replay/resolver/capture/query_feed.h"
#include "replay/resolver/simulation.h"
#include "replay/studies/driver/breakdown.h"
#include "replay/studies/driver/miss_log.h"
#include "replay/trace/history/ttl_recovery.h"
#include "replay/trace/traffic.h"

namespace dnscachesim::replay {

/// A simulation that is fed straight from the input.
class Run {
 public:
  /// With `causes`, its misses get theirs.
  Run(const Model& model, const CacheSpec& spec, MissCauses* causes);

  /// From now on it adds each lookup after the warm-up to `breakdown`, which outlives it.
  void break_down_into(Breakdown& breakdown);

  void feed(LookupBatch lookups);
  void hear(std::span<const Sighting> sightings) { feed_.hear(sightings); }
  /// Call it once, after the last lookup.
  Outcome finish();
  /// Only from the `Interim` of a live input.
  Outcome so_far();

  const LifetimeHistogram& lifetimes() const { return feed_.lifetimes(); }
  const std::vector<const CacheStore*>& stores() const { return simulation_.stores(); }
  const std::vector<Room>& rooms() const { return simulation_.rooms(); }
  /// Of the back tier's caches, which must hold records.
  cache::MemoryUsage memory() const;

 private:
  Outcome with_causes(Outcome outcome);

  Verifier* verifier_;
  std::optional<MissLog> misses_;
  QueryFeed feed_;
  Simulation<CacheStore> simulation_;
};

/// `Run::finish` or `Run::so_far`.
using SumUp = Outcome (Run::*)();

class Driver {
 public:
  using Consumer = std::function<void(LookupBatch)>;
  /// Of the upstream side, for a model that recurses.
  using Listener = std::function<void(std::span<const Sighting>)>;

  explicit Driver(uint64_t history_limit = History::kDefaultLimit) : ttls_(history_limit) {}

  /// These three may also be called by a consumer, and what they add gets the batch at hand.
  void add(const Model& model, Consumer consume, Listener hear = {});
  Run& simulate(const Model& model, const CacheSpec& spec) { return add_run(model, spec, nullptr); }
  /// Only one run can have its misses explained, since that shares the history with TTL recovery.
  Run& simulate_with_causes(const Model& model, const CacheSpec& spec) {
    return add_run(model, spec, &ttls_.miss_causes());
  }

  /// For consumers that recover the TTLs of a few lookups themselves.
  void leave_ttls_as_seen() { recovers_ttls_ = false; }

  /// Throws if there are no lookups, unless there is an `Interim` to report that.
  TrafficSummary read(TrafficOptions options, const ProgressListener& progress);
  /// In place of `read`, for lookups that come from no input.
  void feed(std::span<Lookup> lookups);

  const History& history() const { return ttls_.history(); }

 private:
  Run& add_run(const Model& model, const CacheSpec& spec, MissCauses* causes);
  void pass_on(LookupBatch lookups);

  TtlRecovery ttls_;
  AnswerSummaries summaries_;  // of the lookups that were fed
  bool recovers_ttls_ = true;
  QueryUse query_use_ = QueryUse::kNone;
  std::deque<Run> runs_;
  std::deque<Consumer> consumers_;
  std::vector<Listener> listeners_;
};

}  // namespace dnscachesim::replay
