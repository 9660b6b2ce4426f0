#include "replay/studies/fleet/site.h"

#include <cmath>
#include <stdexcept>

#include "replay/resolver/model/planner.h"
#include "replay/studies/driver/cautions.h"
#include "replay/studies/replay/replay.h"
#include "replay/trace/history/ttl_recovery.h"

namespace dnscachesim::replay {
namespace {

using cache::Capacity;

Service service_of(const Outcome& outcome) {
  const Counts& counts = outcome.counts;
  return {outcome.entries, counts.all.lookups, counts.all.hits, counts.upstream_fetches,
          outcome.counted_seconds};
}

class SiteRun {
 public:
  SiteRun(const SiteOptions& options, const ProgressListener& progress)
      : options_(options), progress_(progress) {}

  SiteMeasurement run() {
    measure_both_sides();
    if (!site_.traffic.partial) grow();
    return std::move(site_);
  }

 private:
  /// Stated bytes have no layout, and any gives the same hits.
  CacheSpec spec_for(const Footprint& side, Capacity capacity) const {
    CacheSpec spec{.policy = options_.policy, .capacity = capacity};
    if (side.layout != nullptr) spec.layout = side.layout;
    return spec;
  }

  double caches() const { return options_.model.nodes * options_.model.pools(); }

  TrafficSummary read(TtlRecovery& ttls, Planner& planner, double passes_done,
                      const std::function<void(const Plan&)>& consume) const {
    const auto progress = [&](uint64_t done, std::optional<double> share) {
      if (progress_) progress_(site_.traffic.lookups + done, (passes_done + share.value_or(0)) / 2);
    };
    TrafficSummary traffic = read_lookups(
        options_.traffic, progress, [&](LookupBatch demands) { planner.plan(demands, consume); },
        &ttls);
    traffic.require_lookups();
    return traffic;
  }

  void measure_both_sides() {
    const Capacity capacity{.limit = options_.capacity};
    TtlRecovery ttls(options_.history_limit);
    Planner planner(options_.model);
    Simulation from(options_.model, spec_for(options_.from, capacity));
    std::optional<Simulation> to;
    if (options_.to.layout != nullptr) to.emplace(options_.model, spec_for(options_.to, capacity));

    site_.traffic = read(ttls, planner, 0, [&](const Plan& plan) {
      from.run(plan);
      if (to) to->run(plan);
    });
    if (site_.traffic.partial) return;

    const Outcome outcome = from.outcome();
    require_counted_lookups(outcome.counts.all.lookups, options_.model, site_.traffic);
    has_filled_ = outcome.evictions > 0;
    site_.service = service_of(outcome);
    const auto entries = static_cast<double>(outcome.entries);
    site_.holding = {
        .entries = entries,
        .room = capacity.is_unlimited() ? entries : static_cast<double>(capacity.limit) * caches(),
        .from = options_.from.layout != nullptr ? memory_in(memory_of(from))
                                                : options_.from.per_entry.times(entries),
        .to = to ? memory_in(memory_of(*to)) : options_.to.per_entry.times(entries)};

    warn_if_short(site_.traffic, planner.lifetimes(), site_.warnings);
    is_cold_start_ = !site_.warnings.empty();
    warn_if_forgetful(ttls.history().forgotten(), site_.warnings);
    budget_ = bytes_per_cache(from);
  }

  /// The mean over the caches that filled, if any did: only those can use more room.
  double bytes_per_cache(const Simulation& from) const {
    double bytes = 0;
    double count = 0;
    for (const Node& node : from.nodes()) {
      const cache::Cache& cache = node.cache();
      if (has_filled_ && cache.evictions() + cache.refusals() == 0) continue;
      bytes += options_.from.layout != nullptr
                   ? static_cast<double>(cache.allocated_bytes())
                   : options_.from.per_entry.allocated * static_cast<double>(cache.size());
      ++count;
    }
    return bytes / count;
  }

  Capacity grown_capacity() const {
    const bool has_layout = options_.to.layout != nullptr;
    const double limit =
        has_layout ? budget_ : std::floor(budget_ / options_.to.per_entry.allocated);
    return {has_layout ? Capacity::Unit::kBytes : Capacity::Unit::kEntries,
            static_cast<uint64_t>(std::clamp(limit, 1.0, double{Capacity::kUnlimited}))};
  }

  void grow() {
    site_.grown.service = site_.service;
    // A cache that never filled gains nothing from more room, and an equal one has no more.
    const double freed = site_.holding.from.allocated - site_.holding.to.allocated;
    bool grown_has_filled = has_filled_;
    if (freed < 0 || (freed > 0 && has_filled_)) grown_has_filled = replay_grown();

    if (!has_filled_) {
      site_.grown.why_too_short = "the cache never filled";
    } else if (!grown_has_filled) {
      site_.grown.why_too_short = "the larger cache never filled";
    } else if (is_cold_start_) {
      site_.grown.why_too_short = "most answers outlive the capture";
    }
  }

  /// Returns whether the cache filled.
  bool replay_grown() {
    TtlRecovery ttls(options_.history_limit);
    Planner planner(options_.model);
    Simulation grown(options_.model, spec_for(options_.to, grown_capacity()));
    const TrafficSummary again = read(ttls, planner, 1, [&](const Plan& plan) { grown.run(plan); });
    site_.traffic.partial = again.partial;
    if (!again.partial && again.digest != site_.traffic.digest)
      throw std::runtime_error("its traffic changed while it was being read");
    const Outcome outcome = grown.outcome();
    site_.grown.service = service_of(outcome);
    return outcome.evictions > 0;
  }

  const SiteOptions& options_;
  const ProgressListener& progress_;
  SiteMeasurement site_;
  double budget_ = 0;  // allocated bytes for each of the grown caches
  bool has_filled_ = false;
  bool is_cold_start_ = false;
};

}  // namespace

SiteMeasurement measure_site(const SiteOptions& options, const ProgressListener& progress) {
  return SiteRun(options, progress).run();
}

}  // namespace dnscachesim::replay
