#include "replay/studies/fleet/equal_capacity.h"

#include "replay/studies/sizing/trials.h"

namespace dnscachesim::replay {
namespace {

using cache::Capacity;

constexpr uint64_t kFiftieths = 50;

class Search {
 public:
  Search(const SiteOptions& site, const Recording& recording, double goal)
      : model_(site.model), trials_(one_job_, recording, site.traffic.stop), goal_(goal) {}

  SizePoint run(std::string_view policy, Capacity size) {
    return trials_.run({{model_, policy, size}}).front().value_or(SizePoint());
  }

  /// The least cache that reaches the goal, or else `known`. A cache with room for `peak` never
  /// fills. Halving from `guess` first spares the search its runs with far too little room.
  SizePoint least(std::string_view policy, const SizePoint& known, uint64_t peak, uint64_t guess) {
    const Capacity::Unit unit = known.capacity.unit;
    Trials::PointsByLimit points;
    if (!known.capacity.is_unlimited()) points[known.capacity.limit] = known;
    for (uint64_t limit = guess; limit > 0; limit /= 2) {
      if ((points[limit] = run(policy, {unit, limit})).hit_rate() < goal_) break;
    }
    const auto trial_at = [&](uint64_t limit) { return Trial{model_, policy, {unit, limit}}; };
    const std::optional<uint64_t> limit = trials_.search(goal_, peak, points, trial_at, kFiftieths);
    return limit ? points[*limit] : known;
  }

 private:
  const SizingOptions one_job_;  // sites run side by side
  const Model& model_;
  Trials trials_;
  double goal_;
};

}  // namespace

EqualCapacity find_equal_capacity(const SiteOptions& options, const Recording& recording,
                                  const Outcome& before) {
  // Any cache has no hits, even one that holds nothing.
  if (before.tiers.back().count.hits == 0) return {{.limit = options.capacity}};

  // An eviction can renew an entry just in time, so an unlimited cache may have a few hits less.
  const std::string_view policy = options.to.policy->name;
  const Capacity unlimited{options.to.layout != nullptr ? Capacity::Unit::kBytes
                                                        : Capacity::Unit::kEntries};
  const double hit_rate = before.stats.all.rate();
  Search as_before(options, recording, hit_rate);
  const SizePoint ceiling = as_before.run(policy, unlimited);
  if (ceiling.outcome.tiers.empty()) return {};  // it was stopped
  Search within_reach(options, recording, std::min(hit_rate, ceiling.hit_rate()));
  const uint64_t peak = ceiling.outcome.tiers.back().peak_used;
  const uint64_t entries = before.tiers.back().peak_entries();
  const Capacity as_many_entries =
      Capacity{.limit = peak}.times(share_of(entries, ceiling.outcome.tiers.back().peak_entries()));
  EqualCapacity found{within_reach.least(policy, ceiling, peak, as_many_entries.limit).capacity};

  const std::string_view old_policy = options.from.policy->name;
  const uint64_t room =
      options.capacity < Capacity::kUnlimited ? options.capacity : before.tiers.back().peak_used;
  const SizePoint smaller =
      as_before.run(old_policy, Capacity{.limit = room}.times(1 - 1.0 / kFiftieths));
  if (smaller.hit_rate() >= hit_rate)
    found.trimmed = as_before.least(old_policy, smaller, room, std::min(room / 2, entries)).outcome;
  return found;
}

}  // namespace dnscachesim::replay
