#include "replay/studies/sizing/sizing.h"

#include <deque>

#include "replay/studies/driver/cautions.h"
#include "replay/studies/driver/driver.h"
#include "replay/studies/driver/parallel.h"
#include "replay/studies/sizing/capacity_search.h"
#include "replay/studies/sizing/sizing_cautions.h"

namespace dnscachesim::replay {
namespace {

constexpr double kOnePoint = 0.01;

// Runs every capacity and policy over one recording.
class Sweep {
 public:
  Sweep(const SizingOptions& options, const Recording& recording, const std::atomic<bool>* stop)
      : options_(options), recording_(recording), stop_(stop), points_(options.policies.size()) {}

  VariantResult run(const TrafficSummary& traffic) {
    std::vector<uint64_t> limits = options_.limits;
    run_all(with_ceiling(for_every_policy(limits)));
    require_counted_lookups(ceiling_.outcome.stats.all.lookups, recording_.model(), traffic);
    if (limits.empty()) {
      limits = default_limits(ceiling_.outcome.peak_used, options_.unit);
      run_all(for_every_policy(limits));
    }

    const bool is_out_of_reach = options_.target > ceiling_.hit_rate();
    VariantResult result{.ceiling = ceiling_,
                         .goal = options_.target && !is_out_of_reach
                                     ? *options_.target
                                     : std::max(0.0, ceiling_.hit_rate() - kOnePoint),
                         .target_is_out_of_reach = is_out_of_reach};
    for (size_t policy = 0; policy < points_.size(); ++policy) {
      Curve& curve = result.curves.emplace_back(Curve{options_.policies[policy]});
      for (const auto& [limit, point] : points_[policy]) curve.points.push_back(point);
      curve.recommended = search(policy, result.goal);
    }
    return result;
  }

 private:
  struct Run {
    size_t policy;
    uint64_t limit;
  };

  // The longest runs first, so that the threads end together.
  std::vector<Run> for_every_policy(std::vector<uint64_t> limits) const {
    std::ranges::sort(limits, std::greater());
    std::vector<Run> runs;
    for (const uint64_t limit : limits) {
      for (size_t policy = 0; policy < points_.size(); ++policy) runs.push_back({policy, limit});
    }
    return runs;
  }

  static std::vector<Run> with_ceiling(std::vector<Run> runs) {
    runs.insert(runs.begin(), {kCeiling, cache::Capacity::kUnlimited});
    return runs;
  }

  void run_all(const std::vector<Run>& runs) {
    std::mutex mutex;
    size_t done = 0;
    parallel_for(runs.size(), options_.jobs, [&](size_t i) {
      const auto [policy, limit] = runs[i];
      const std::string_view first = options_.policies.front();
      auto point = policy == kCeiling
                       ? recording_.run(first == kBelady ? "lru" : first, {options_.unit, limit})
                       : recording_.run(options_.policies[policy], {options_.unit, limit}, stop_);
      const std::scoped_lock lock(mutex);
      if (point) (policy == kCeiling ? ceiling_ : points_[policy][limit]) = std::move(*point);
      if (options_.sweep_progress)
        options_.sweep_progress(++runs_done_, share_of(++done, runs.size()));
    });
  }

  std::optional<SizePoint> search(size_t policy, double goal) {
    CapacitySearch search(goal, ceiling_.outcome.peak_used);
    for (;;) {
      for (const auto& [limit, point] : points_[policy]) search.record(limit, point.hit_rate());
      std::vector<Run> runs;
      for (const uint64_t limit : search.next_limits()) runs.push_back({policy, limit});
      if (runs.empty()) break;
      if (stop_ != nullptr && *stop_) return std::nullopt;
      run_all(runs);
    }
    const std::optional<uint64_t> best = search.best();
    return best ? std::optional(points_[policy][*best]) : std::nullopt;
  }

  static constexpr size_t kCeiling = ~size_t{0};  // in place of a policy

  const SizingOptions& options_;
  const Recording& recording_;
  const std::atomic<bool>* stop_;
  SizePoint ceiling_;
  std::vector<std::map<uint64_t, SizePoint>> points_;  // by policy and limit
  uint64_t runs_done_ = 0;
};

// Returns how many keys the history had no room for.
uint64_t record(const SizingOptions& options, std::deque<Recording>& recordings,
                TrafficSummary& traffic) {
  Driver driver(options.history_limit);
  if (options.sample < 1) driver.leave_ttls_as_seen();
  for (Recording& recording : recordings)
    driver.add(recording.model(), [&](LookupBatch lookups) { recording.add(lookups); });
  traffic = driver.read(options.traffic, options.reading_progress);
  for (Recording& recording : recordings) recording.close();
  return driver.history().forgotten() + recordings.front().forgotten();
}

}  // namespace

const Curve* VariantResult::best_curve() const {
  const Curve* best = nullptr;
  uint64_t least_bytes = ~uint64_t{0};
  for (const Curve& curve : curves) {
    if (!curve.recommended || (curve.policy == kBelady && curves.size() > 1)) continue;
    if (curve.recommended->outcome.allocated_bytes >= least_bytes) continue;
    least_bytes = curve.recommended->outcome.allocated_bytes;
    best = &curve;
  }
  return best;
}

SizingResult size_cache(const SizingOptions& options) {
  const bool sweeps_lru_by_entries = options.unit == cache::Capacity::Unit::kEntries &&
                                     std::ranges::count(options.policies, "lru") > 0;
  std::deque<Recording> recordings;
  for (const Variant& variant : options.variants) {
    recordings.emplace_back(variant.model, *options.layout, options.sample,
                            options.history_limit / options.variants.size(), sweeps_lru_by_entries);
  }
  SizingResult result;
  const uint64_t forgotten = record(options, recordings, result.traffic);

  result.lifetimes = recordings.front().lifetimes().bands();

  const std::atomic<bool>* stop = result.traffic.partial ? nullptr : options.traffic.stop;
  for (size_t i = 0; i < recordings.size(); ++i) {
    result.variants.push_back(Sweep(options, recordings[i], stop).run(result.traffic));
    result.variants.back().label = options.variants[i].label;
    if (stop != nullptr && *stop) break;
  }
  result.warnings = sizing_warnings(options, result, recordings.front());
  warn_if_forgetful(forgotten, result.warnings);
  return result;
}

}  // namespace dnscachesim::replay
