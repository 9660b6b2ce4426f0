#include "replay/studies/replay/replay.h"

#include <fmt/format.h>

#include <future>

#include "replay/resolver/model/planner.h"
#include "replay/studies/driver/cautions.h"
#include "replay/studies/replay/verifier.h"
#include "replay/trace/history/ttl_recovery.h"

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

struct Reference {
  Planner planner;
  Simulation simulation;

  Reference(const Model& model, const ReplayOptions& options)
      : planner(model), simulation(model, sizes_only(options.cache)) {
    planner.measure_sizes_in(*options.cache.layout);
  }
};

class Replay {
 public:
  explicit Replay(const ReplayOptions& options)
      : options_(options),
        assumed_ttl_(options.traffic.assumed_ttl.value_or(kDefaultAssumedTtl)),
        ttls_(options.history_limit),
        planner_(options.model),
        main_(options.model, options.cache) {
    main_.post_fates_to(ttls_.miss_causes());
    if (options.verify) {
      main_.observe_with(verifier_);
      main_.report_departures();
    }
    if (options.against != nullptr) {
      CacheSpec spec = options.cache;
      spec.layout = options.against;
      against_.emplace(options.model, spec);
    }
    if (options.reference) reference_.emplace(*options.reference, options);
  }

  ReplayResult run() {
    return finish(read_lookups(
        options_.traffic, options_.progress, [this](LookupBatch demands) { consume(demands); },
        &ttls_));
  }

 private:
  void consume(LookupBatch demands) {
    if (std::exchange(is_first_batch_, false) &&
        demands.front().event.detail != formats::Detail::kCaptured) {
      try_other_assumed_ttls();
    }
    planner_.plan(demands, [&](const Plan& plan) {
      verifier_.watch(plan);
      main_.run(plan);

      if (against_) against_->run(plan);
      for (Simulation& other : other_ttls_) other.run(plan.steps());
    });
    if (reference_) {
      reference_->planner.plan(demands,
                               [&](const Plan& plan) { reference_->simulation.run(plan.steps()); });
    }
  }

  ReplayResult finish(TrafficSummary traffic) {
    traffic.require_lookups();
    // Both this and `memory_of` walk every entry, and change nothing.
    auto unused = std::async(unused_entries, std::cref(main_), kDomainsToName);
    const MissCounts miss_causes = ttls_.miss_causes().counts();
    ReplayResult result{.traffic = std::move(traffic),
                        .lifetimes = planner_.lifetimes().bands(),
                        .outcome = main_.outcome(),
                        .memory = memory_of(main_),
                        .unused = unused.get(),
                        .history_bytes = ttls_.history().bytes()};
    result.outcome.counts.miss_causes = miss_causes;
    require_counted_lookups(result.outcome.counts.all.lookups, options_.model, result.traffic);
    if (against_) result.against = memory_of(*against_);
    if (reference_) result.reference = reference_->simulation.outcome();
    if (options_.verify) result.verified_responses = verifier_.responses();
    if (!other_ttls_.empty() && result.traffic.assumed.ttls > 0) {
      result.by_assumed_ttl = {{shorter_ttl(), other_ttls_.front().outcome().counts.all.rate()},
                               {assumed_ttl_, result.outcome.counts.all.rate()},
                               {longer_ttl(), other_ttls_.back().outcome().counts.all.rate()}};
    }
    add_warnings(result);
    return result;
  }

  uint32_t shorter_ttl() const { return assumed_ttl_ / kAssumedTtlFactor; }
  uint32_t longer_ttl() const {
    return std::clamp(assumed_ttl_, 1U, kLongestTtl) * kAssumedTtlFactor;
  }

  void try_other_assumed_ttls() {
    if (options_.cache.capacity.unit == cache::Capacity::Unit::kBytes)
      planner_.measure_sizes_in(*options_.cache.layout);
    for (const uint32_t ttl : {shorter_ttl(), longer_ttl()}) {
      other_ttls_.emplace_back(options_.model, sizes_only(options_.cache)).assume_ttl(ttl);
    }
  }

  void add_warnings(ReplayResult& result) const {
    warn_if_short(result.traffic, planner_.lifetimes(), result.warnings);
    warn_if_forgetful(ttls_.history().forgotten(), result.warnings);
    if (!options_.cache.capacity.is_unlimited() && result.outcome.evictions == 0) {
      result.warnings.push_back({"cache_never_full",
                                 "the cache never filled, so this traffic does not test its "
                                 "capacity; use a longer capture or a smaller cache"});
    }
    if (against_ && (result.memory.entries < kEntriesToProjectFrom ||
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
  bool is_first_batch_ = true;
  TtlRecovery ttls_;
  Planner planner_;
  Simulation main_;
  Verifier verifier_;

  std::optional<Simulation> against_;
  std::optional<Reference> reference_;
  std::deque<Simulation> other_ttls_;
};

}  // namespace

cache::MemoryUsage memory_of(const Simulation& simulation) {
  cache::MemoryUsage usage;
  for (const Node& node : simulation.nodes()) usage += node.cache().usage();
  return usage;
}

ReplayResult replay(const ReplayOptions& options) {
  return Replay(options).run();
}

}  // namespace dnscachesim::replay
