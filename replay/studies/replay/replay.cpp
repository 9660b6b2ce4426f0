#include "replay/studies/replay/replay.h"

#include <fmt/format.h>

#include <future>

#include "replay/studies/driver/cautions.h"
#include "replay/studies/driver/watch_cautions.h"

namespace dnscachesim::replay {
namespace {

constexpr size_t kDomainsToName = 10;
constexpr uint32_t kAssumedTtlFactor = 5;  // the other TTLs tried are so many times less and more
constexpr uint64_t kEntriesToProjectFrom = 10'000;
constexpr double kSecondsToProjectFrom = 300;

CacheSpec sizes_only(CacheSpec spec) {
  spec.keeps_sizes_only = true;
  return spec;
}

class Replay {
 public:
  explicit Replay(const ReplayOptions& options)
      : options_(options),
        assumed_ttl_(options.traffic.assumed_ttl.value_or(kDefaultAssumedTtl)),
        driver_(options.history_limit) {
    CacheSpec spec = options.cache;
    spec.verifier = options.verify ? &verifier_ : nullptr;
    Model model = options.model;
    model.counts_seconds = model.disruptions.any();
    main_ = &driver_.simulate_with_causes(model, spec);
    if (options.breaks_down) main_->break_down_into(breakdown_);
    if (model.disruptions.any()) try_without_disruptions(model);
    if (options.against != nullptr) {
      spec = options.cache;
      spec.layout = options.against;
      against_ = &driver_.simulate(options.model, spec);
    }
    if (options.reference)
      reference_ = &driver_.simulate(*options.reference, sizes_only(options.cache));
    driver_.add(options.model, [this, is_first = true](LookupBatch lookups) mutable {
      const bool is_log = lookups.front().event.detail != formats::Detail::kCaptured;
      if (std::exchange(is_first, false) && is_log) try_other_assumed_ttls();
    });
  }

  ReplayResult run() {
    const TrafficSummary traffic = driver_.read(options_.traffic, options_.progress);
    ReplayResult result = result_of(traffic, &Run::finish);
    require_counted_lookups(result.outcome.stats.all.lookups, options_.model, traffic);
    return result;
  }

  ReplayResult watch(const std::function<void(const ReplayResult&)>& report) {
    const auto watched = [this](const TrafficSummary& traffic, SumUp sum_up) {
      ReplayResult result = result_of(traffic, sum_up);
      for (Warning& warning : watch_warnings(traffic, result.outcome))
        result.warnings.push_back(std::move(warning));
      return result;
    };
    TrafficOptions traffic = options_.traffic;
    traffic.interim.report = [&](const TrafficSummary& so_far) {
      report(watched(so_far, &Run::so_far));
    };
    return watched(driver_.read(traffic, options_.progress), &Run::finish);
  }

 private:
  // If no lookup was counted, it ends with the outcome.
  ReplayResult result_of(const TrafficSummary& traffic, SumUp sum_up) {
    const auto outcome_of = std::mem_fn(sum_up);
    ReplayResult result{.traffic = traffic,
                        .lifetimes = main_->lifetimes().bands(),
                        .outcome = outcome_of(main_),
                        .history_bytes = driver_.history().bytes()};
    if (result.outcome.stats.all.lookups == 0) return result;
    // Both of these walk every entry, and change nothing.
    auto unused = std::async([this] { return unused_entries(main_->stores(), kDomainsToName); });
    result.memory = main_->memory();
    result.unused = unused.get();
    if (options_.breaks_down) result.breakdown = breakdown_.result();
    if (against_ != nullptr) {
      outcome_of(against_);
      result.against = against_->memory();
    }
    if (reference_ != nullptr) result.reference = outcome_of(reference_);
    if (calm_ != nullptr)
      result.disruption = effect_of(options_.model.disruptions, result.outcome, outcome_of(calm_));
    if (other_stale_ != nullptr)
      result.failed_with_other_stale = sum_of(outcome_of(other_stale_).seconds).failed;
    if (options_.verify) result.verified_responses = verifier_.responses();
    if (!other_ttls_.empty() && result.traffic.assumed.ttls > 0) {
      result.by_assumed_ttl = {{shorter_ttl(), outcome_of(other_ttls_.front()).stats.all.rate()},
                               {assumed_ttl_, result.outcome.stats.all.rate()},
                               {longer_ttl(), outcome_of(other_ttls_.back()).stats.all.rate()}};
    }
    add_warnings(result);
    return result;
  }

  uint32_t shorter_ttl() const { return assumed_ttl_ / kAssumedTtlFactor; }
  uint32_t longer_ttl() const {
    return std::clamp(assumed_ttl_, 1U, kLongestTtl) * kAssumedTtlFactor;
  }

  void try_without_disruptions(const Model& disrupted) {
    Model calm = disrupted;
    calm.disruptions = {};
    calm_ = &driver_.simulate(calm, sizes_only(options_.cache));
    if (!disrupted.disruptions.outage) return;
    Model other = disrupted;
    other.stale_window = other.stale_window == 0 ? kTriedStaleWindow : 0;
    other_stale_ = &driver_.simulate(other, sizes_only(options_.cache));
  }

  void try_other_assumed_ttls() {
    Model model = options_.model;
    CacheSpec spec = sizes_only(options_.cache);
    spec.needs_sizes = spec.capacity.unit == cache::Capacity::Unit::kBytes;
    for (const uint32_t ttl : {shorter_ttl(), longer_ttl()}) {
      model.assumed_ttl = ttl;
      other_ttls_.push_back(&driver_.simulate(model, spec));
    }
  }

  void add_warnings(ReplayResult& result) const {
    warn_if_short(result.traffic, options_.model, main_->lifetimes(), result.warnings);
    warn_if_coarse(result.traffic, options_.model, result.warnings);
    warn_if_forgetful(driver_.history().forgotten(), result.warnings);
    warn_if_undisrupted(result.traffic, options_.model, result.warnings);
    const auto has_limit = [](const PoolOutcome& pool) { return !pool.capacity.is_unlimited(); };
    if (std::ranges::any_of(result.outcome.tiers.back().pools, has_limit) &&
        result.outcome.evictions == 0) {
      result.warnings.push_back(
          {"cache_never_full",
           fmt::format("the cache never filled, so it is larger than this traffic needs{}",
                       advice_on_length(result.traffic))});
    }
    if (against_ != nullptr && (result.memory.entries < kEntriesToProjectFrom ||
                                result.traffic.span_seconds < kSecondsToProjectFrom)) {
      result.warnings.push_back(
          {"too_small_to_project",
           fmt::format("the saving rests on {} entries from {:.0f} s of traffic, which may not be "
                       "a fleet's mix; project from at least {} entries and {:.0f} s",
                       result.memory.entries, result.traffic.span_seconds, kEntriesToProjectFrom,
                       kSecondsToProjectFrom)});
    }
  }

  const ReplayOptions& options_;
  uint32_t assumed_ttl_;
  Verifier verifier_;
  Breakdown breakdown_;
  Driver driver_;
  Run* main_ = nullptr;
  Run* against_ = nullptr;
  Run* reference_ = nullptr;
  Run* calm_ = nullptr;
  Run* other_stale_ = nullptr;
  std::vector<Run*> other_ttls_;
};

}  // namespace

ReplayResult replay(const ReplayOptions& options) {
  return Replay(options).run();
}

ReplayResult watch_replay(const ReplayOptions& options,
                          const std::function<void(const ReplayResult&)>& report) {
  return Replay(options).watch(report);
}

}  // namespace dnscachesim::replay
