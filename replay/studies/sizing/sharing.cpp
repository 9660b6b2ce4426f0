#include "replay/studies/sizing/sharing.h"

namespace dnscachesim::replay {
namespace {

using cache::Capacity;

uint64_t bytes_of(const TierOutcome& tier, uint32_t nodes) {
  const uint64_t modelled = tier.peak_resident_bytes();
  return nodes * (modelled != 0 ? modelled : tier.peak_allocated_bytes());
}

}  // namespace

std::optional<Tried> split_pools(Trials& trials, const Tried& least, double goal) {
  const SizingOptions& options = trials.options();
  const std::vector<PoolOutcome>& pools = options.swept_tier(least.point).pools;
  const auto apart = std::ranges::find_if(
      pools, [](const PoolOutcome& pool) { return pool.room.is_sized_apart && !pool.room.own; });
  if (apart == pools.end()) return std::nullopt;
  const auto with_sizes = [&](uint64_t size, uint64_t negative) {
    Trial trial = with_tier(least.trial, options.sweeps_front, [&](Model& model) {
      if (model.negative_pool) model.negative_pool->own = Capacity{.limit = negative};
    });
    trial.size.limit = size;
    return trial;
  };

  // Each shrinks in turn, while the goal is still reached.
  const uint64_t size = least.trial.size.limit;
  const uint64_t held = std::max<uint64_t>(1, apart->peak_entries);
  const std::optional<SizePoint> start = trials.run({with_sizes(size, held)}).front();
  if (!start) return std::nullopt;
  Trials::PointsByLimit by_negative{{held, *start}};
  const std::optional<uint64_t> negative = trials.search(
      goal, held, by_negative, [&](uint64_t limit) { return with_sizes(size, limit); });
  if (!negative) return std::nullopt;
  Trials::PointsByLimit by_size{{size, by_negative[*negative]}};
  const uint64_t main =
      trials
          .search(goal, size, by_size, [&](uint64_t limit) { return with_sizes(limit, *negative); })
          .value_or(size);
  return Tried{with_sizes(main, *negative), by_size[main]};
}

std::optional<TierTrial> try_larger_tiers(Trials& trials, const Tried& before) {
  const std::vector<TierOutcome>& tiers = before.point.outcome.tiers;
  const uint64_t in_front = bytes_of(tiers.front(), before.trial.model.front->nodes);
  const uint64_t behind = bytes_of(tiers.back(), before.trial.model.nodes);
  const uint64_t extra = (in_front + behind) / 4;
  const auto with_larger = [&](bool is_front) {
    const double factor = 1 + share_of(extra, is_front ? in_front : behind);
    Trial trial = with_tier(before.trial, is_front,
                            [&](Model& model) { model = with_sizes_times(model, factor); });
    if (is_front == trials.options().sweeps_front) trial.size = trial.size.times(factor);
    return trial;
  };
  const auto results = trials.run({with_larger(true), with_larger(false)});
  const std::optional<SizePoint>& front = results.front();
  const std::optional<SizePoint>& back = results.back();
  if (!front || !back) return std::nullopt;
  return TierTrial{extra, before.point, *front, *back};
}

}  // namespace dnscachesim::replay
