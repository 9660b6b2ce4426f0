// One model's view of an input, recorded once and then run at any capacity and policy.
#pragma once

#include <atomic>
#include <mutex>

#include "replay/demand_survey.h"
#include "replay/model/planner.h"
#include "replay/sizing/belady.h"
#include "replay/sizing/sampler.h"

namespace dnscachesim::replay {

/// One run of a sweep. With a sample, its figures are scaled to the whole traffic.
struct SizePoint {
  cache::Capacity capacity;
  Outcome outcome;
  std::optional<double> error;     ///< of the hit rate, if sampled
  uint64_t peak_live_entries = 0;  ///< only without a limit

  double hit_rate() const { return outcome.counts.all.rate(); }
};

class Recording {
 public:
  /// `sample` is the share of keys to keep.
  Recording(const Model& model, const cache::LayoutInfo& layout, double sample,
            uint64_t history_limit);

  void add(DemandBatch demands);
  /// Ends the recording; `run` may then be called from any number of threads.
  void close();

  /// `policy` may be `kBelady`. Empty if `stop` became true. Without a limit, misses get causes.
  std::optional<SizePoint> run(std::string_view policy, cache::Capacity capacity,
                               const std::atomic<bool>* stop = nullptr) const;

  const Model& model() const { return model_; }
  const LifetimeHistogram& lifetimes() const { return lifetimes_; }
  const std::optional<Sampler>& sampler() const { return sampler_; }
  /// Keys that a history has had no room for, at most.
  uint64_t forgotten() const { return forgotten_; }

 private:
  const std::vector<NextUse>& future() const;

  Model model_;
  const cache::LayoutInfo& layout_;
  uint64_t history_limit_;
  std::optional<Planner> planner_;  // until `close`
  std::optional<Sampler> sampler_;
  LifetimeHistogram lifetimes_;
  StepLog log_;
  uint64_t forgotten_ = 0;
  mutable std::mutex future_mutex_;
  mutable std::vector<NextUse> future_;
};

}  // namespace dnscachesim::replay
