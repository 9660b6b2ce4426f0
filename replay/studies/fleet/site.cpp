#include "replay/studies/fleet/site.h"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "replay/studies/driver/cautions.h"
#include "replay/studies/driver/driver.h"
#include "replay/studies/fleet/equal_capacity.h"

namespace dnscachesim::replay {
namespace {

using cache::Capacity;

Service service_of(const Outcome& outcome) {
  const Stats& stats = outcome.stats;
  return {outcome.entries,
          stats.all.lookups,
          stats.all.hits,
          stats.upstream_fetches,
          stats.upstream_queries,
          outcome.counted_seconds,
          stats.joined,
          stats.failed,
          stats.waits,
          outcome.tiers.back().peak_entries() * outcome.nodes.size()};
}

// Only pools that share the site's capacity grow with it.
bool has_filled(const Outcome& outcome) {
  return std::ranges::any_of(outcome.tiers.back().pools, [](const PoolOutcome& pool) {
    return !pool.room.own && pool.evictions > 0;
  });
}

class SiteRun {
 public:
  SiteRun(SiteOptions options, const ProgressListener& progress)
      : options_(std::move(options)), progress_(progress) {}

  SiteMeasurement run() {
    measure_both_layouts();
    if (!site_.traffic.partial && recording_) size_for_new_policy(*recording_);
    recording_.reset();
    if (!site_.traffic.partial) grow();
    return std::move(site_);
  }

 private:
  /// Stated bytes have no layout, and any gives the same hits.
  static CacheSpec spec_for(const Footprint& side, Capacity capacity) {
    CacheSpec spec{.policy = side.policy->make, .capacity = capacity};
    if (side.layout != nullptr) spec.layout = side.layout;
    return spec;
  }

  static Memory memory_of(const Footprint& side, const Run& run, uint64_t entries) {
    return side.layout != nullptr ? memory_in(run.memory())
                                  : side.per_entry.times(static_cast<double>(entries));
  }

  Memory peak_of(const Footprint& side, const Outcome& outcome) const {
    const TierOutcome& tier = outcome.tiers.back();
    const auto real = [](uint64_t count) { return static_cast<double>(count); };
    Memory node = side.per_entry.times(real(tier.peak_entries()));
    if (side.layout != nullptr)
      node = {real(tier.peak_allocated_bytes()), real(tier.peak_measured_bytes())};
    if (side.resolver != nullptr)
      node = {real(tier.peak_resident_bytes()), real(tier.peak_resident_bytes())};
    return node.times(options_.model.nodes);
  }

  TrafficSummary read(Driver& driver, double passes_done) const {
    return driver.read(options_.traffic, [&](uint64_t done, std::optional<double> share) {
      if (progress_) progress_(site_.traffic.lookups + done, (passes_done + share.value_or(0)) / 2);
    });
  }

  void measure_both_layouts() {
    const Capacity capacity{.limit = options_.capacity};
    Driver driver(options_.history_limit);
    Run& from = driver.simulate(options_.model, spec_for(options_.from, capacity));
    CacheSpec relaid = spec_for(options_.to, capacity);
    relaid.policy = options_.from.policy->make;
    Run& to = options_.to.layout != nullptr ? driver.simulate(options_.model, relaid) : from;
    if (options_.changes_policy()) {
      recording_.emplace(options_.model, *relaid.layout, 1, options_.history_limit, false)
          .listen_to(driver);
    }
    site_.traffic = read(driver, 0);
    if (site_.traffic.partial) return;

    before_ = from.finish();
    site_.from_peak = peak_of(options_.from, before_);
    site_.to_peak = peak_of(options_.to, &to != &from ? to.finish() : before_);
    require_counted_lookups(before_.stats.all.lookups, options_.model, site_.traffic);
    has_filled_ = has_filled(before_);
    site_.service = service_of(before_);
    const auto entries = static_cast<double>(before_.entries);
    if (options_.from.resolver != nullptr && entries > 0) {
      const double bytes = share_of(before_.modelled.resident, before_.entries);
      options_.from.per_entry = {bytes, bytes};
    }
    site_.holding = {.entries = entries,
                     .room = capacity.is_unlimited() ? entries : room_in(from, capacity),
                     .from = memory_of(options_.from, from, before_.entries),
                     .to = memory_of(options_.to, to, before_.entries)};

    warn_if_short(site_.traffic, options_.model, from.lifetimes(), site_.warnings);
    is_cold_start_ = !site_.warnings.empty();
    warn_if_coarse(site_.traffic, options_.model, site_.warnings);
    warn_if_forgetful(driver.history().forgotten(), site_.warnings);
    budget_ = size_in_bytes();
  }

  // The second pass measures the cache that this settles on.
  void size_for_new_policy(Recording& recording) {
    recording.close();
    const auto [capacity, trimmed] = find_equal_capacity(options_, recording, before_);
    site_.traffic.partial = options_.traffic.stop != nullptr && *options_.traffic.stop;
    const double relaid = site_.holding.to.allocated;
    const double peak = site_.to_peak.allocated;
    PolicyChange& change =
        site_.policy_change.emplace(PolicyChange{{}, capacity, relaid, relaid, peak, peak});
    if (!trimmed) return;
    change.trimmed_bytes = std::min(
        relaid, options_.to.layout != nullptr
                    ? static_cast<double>(trimmed->allocated_bytes)
                    : options_.to.per_entry.allocated * static_cast<double>(trimmed->entries));
    change.peak_trimmed_bytes = std::min(peak, peak_of(options_.to, *trimmed).allocated);
  }

  void measure_new_policy(Run& run, PolicyChange& change) {
    const Outcome outcome = run.finish();
    change.service = service_of(outcome);
    site_.to_peak = peak_of(options_.to, outcome);
    site_.holding.to = memory_of(options_.to, run, change.service.entries);
    if (!has_filled_) {
      site_.warnings.push_back(
          {"cache_never_full",
           fmt::format(
               "its cache never filled, so the new one has the same hit rate on this capture, "
               "but may not on longer traffic{}",
               advice_on_length(site_.traffic))});
    }
    if (change.service.hits < site_.service.hits) {
      site_.warnings.push_back(
          {"hit_rate_not_matched",
           fmt::format("{} has {} of the {} hits that {} has, and more room does not help",
                       options_.to.policy->name, change.service.hits, site_.service.hits,
                       options_.from.policy->name)});
    }
  }

  static double room_in(const Run& run, Capacity size) {
    double entries = 0;
    for (size_t i = 0; i < run.stores().size(); ++i) {
      const Capacity limit = run.rooms()[i].given(size);
      const bool is_in_entries = limit.unit == Capacity::Unit::kEntries && !limit.is_unlimited();
      entries += static_cast<double>(is_in_entries ? limit.limit : run.stores()[i]->size());
    }
    return entries;
  }

  /// The size in bytes that gives the pools what they held at their peaks. It is the mean over the
  /// pools that filled, if any did: only those can use more room.
  double size_in_bytes() const {
    const TierOutcome& tier = before_.tiers.back();
    const bool has_layout = options_.from.layout != nullptr;
    const double each = has_layout
                            ? 1
                            : site_.from_peak.allocated /
                                  std::max(1.0, static_cast<double>(site_.service.peak_entries));
    double bytes = 0;
    double count = 0;
    for (const PoolOutcome& pool : tier.pools) {
      if (pool.kind == PoolKind::kRrsets || pool.room.own || (has_filled_ && pool.evictions == 0))
        continue;
      const Capacity held = has_layout ? Capacity{Capacity::Unit::kBytes, pool.peak_allocated_bytes}
                                       : Capacity{Capacity::Unit::kEntries, pool.peak_entries};
      bytes += each * static_cast<double>(pool.room.size_for(held));
      ++count;
    }
    return bytes / std::max(1.0, count);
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
    const double freed = site_.from_peak.allocated - site_.to_peak.allocated;
    bool grown_has_filled = has_filled_;
    if (site_.policy_change || freed < 0 || (freed > 0 && has_filled_))
      grown_has_filled = replay_again();

    if (!has_filled_) {
      site_.grown.why_too_short = "the cache never filled";
    } else if (!grown_has_filled) {
      site_.grown.why_too_short = "the larger cache never filled";
    } else if (is_cold_start_) {
      site_.grown.why_too_short = "most answers outlive the capture";
    }
  }

  /// Returns whether the grown cache filled.
  bool replay_again() {
    Driver driver(options_.history_limit);
    Run& grown = driver.simulate(options_.model, spec_for(options_.to, grown_capacity()));
    std::optional<PolicyChange>& change = site_.policy_change;
    Run* equal = change ? &driver.simulate(options_.model, spec_for(options_.to, change->capacity))
                        : nullptr;
    const TrafficSummary again = read(driver, 1);
    site_.traffic.partial = again.partial;
    if (!again.partial && again.digest != site_.traffic.digest)
      throw std::runtime_error("its traffic changed while it was being read");
    if (change) measure_new_policy(*equal, *change);
    const Outcome outcome = grown.finish();
    site_.grown.service = service_of(outcome);
    return has_filled(outcome);
  }

  SiteOptions options_;
  const ProgressListener& progress_;
  SiteMeasurement site_;
  Outcome before_;
  std::optional<Recording> recording_;  // for a change of policy
  double budget_ = 0;                   // allocated bytes: the size of each grown node
  bool has_filled_ = false;
  bool is_cold_start_ = false;
};

}  // namespace

SiteMeasurement measure_site(const SiteOptions& options, const ProgressListener& progress) {
  return SiteRun(options, progress).run();
}

}  // namespace dnscachesim::replay
