// One model's view of an input, recorded once and then run at any capacity and policy.
#pragma once

#include <atomic>
#include <mutex>

#include "replay/resolver/capture/query_feed.h"
#include "replay/resolver/store/cache_store.h"
#include "replay/studies/sizing/belady.h"
#include "replay/studies/sizing/sampler.h"
#include "replay/trace/history/ttl_recovery.h"

namespace dnscachesim::replay {

class Driver;

/// One run of a sweep. With a sample, its figures are scaled to the whole traffic.
struct SizePoint {
  cache::Capacity capacity;
  Outcome outcome;
  std::optional<double> error;     ///< of the hit rate, if sampled
  uint64_t peak_live_entries = 0;  ///< only without a limit

  double hit_rate() const { return outcome.stats.all.rate(); }
};

/// Once `flag` is true, a run ends soon. It gives nothing, unless it `sums_up` the lookups so far.
struct Stop {
  const std::atomic<bool>* flag = nullptr;
  bool sums_up = false;
};

class Recording {
 public:
  /// `sample` is the share of keys to keep. If it is below 1, TTLs are recovered here, for those
  /// keys alone; otherwise lookups must come with them. `numbers_keys` makes LRU runs by entries
  /// quicker.
  Recording(const Model& model, const cache::LayoutInfo& layout, double sample,
            uint64_t history_limit, bool numbers_keys,
            uint64_t log_memory = BlockLog::kDefaultMemory);

  /// A sample of the keys of a closed recording, which is not simple and is no sample itself.
  Recording(const Recording& whole, double sample);

  void add(LookupBatch lookups);
  /// Adds all that the driver reads.
  void listen_to(Driver& driver);
  /// Ends the recording; `run` may then be called from any number of threads.
  void close();

  /// `policy` may be `kBelady`. Without a limit, misses get causes.
  /// `model` differs from the recorded one at most in the sizes of its pools.
  std::optional<SizePoint> run(const Model& model, std::string_view policy,
                               cache::Capacity capacity, Stop stop = {}) const;

  uint64_t size() const { return log_.size(); }
  const Model& model() const { return model_; }
  const LifetimeHistogram& lifetimes() const { return lifetimes_; }
  const std::optional<Sampler>& sampler() const { return sampler_; }
  /// Keys that a sample's history has had no room for, at most.
  uint64_t forgotten() const { return forgotten_; }

 private:
  // What is needed until `close`.
  struct Intake {
    Intake(const Model& model, const cache::LayoutInfo& layout, uint64_t history_limit)
        : feed(layers_of(model), &layout), ttls(history_limit) {}

    QueryFeed feed;
    TtlRecovery ttls;
    std::vector<Lookup> drawn;
    AnswerSummaries summaries;
  };

  LookupBatch draw_sample(LookupBatch lookups);
  const Future& future() const;
  std::optional<SizePoint> simulate(Model model, std::string_view policy, CacheSpec spec,
                                    Stop stop) const;

  Model model_;
  const cache::LayoutInfo& layout_;
  uint64_t history_limit_;
  std::optional<Intake> intake_;
  std::optional<Sampler> sampler_;
  LifetimeHistogram lifetimes_;
  QueryLog log_;
  uint64_t forgotten_ = 0;
  mutable std::mutex future_mutex_;
  mutable std::optional<Future> future_;
};

}  // namespace dnscachesim::replay
