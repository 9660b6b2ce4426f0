#include "replay/studies/sizing/draft.h"

namespace dnscachesim::replay {
namespace {

constexpr uint64_t kLookupsToDraftFrom = 1'000'000;
constexpr double kWidestGap = 0.015;  // in hit rate
constexpr uint64_t kDraftParts = 25;

}  // namespace

bool Draft::agrees_with(const SizePoint& exact_ceiling, const SizePoint& exact_least) {
  const auto nearest = std::ranges::min_element(points, {}, [&](const auto& each) {
    return std::abs(std::log(share_of(each.first, exact_least.capacity.limit)));
  });
  const double gap = std::max(std::abs(ceiling.hit_rate() - exact_ceiling.hit_rate()),
                              std::abs(nearest->second.hit_rate() - exact_least.hit_rate()));
  for (auto& [limit, point] : points) point.error = std::max(gap, point.error.value_or(0));
  return gap <= kWidestGap && nearest->second.error <= kWidestGap;
}

// What all keys share, such as the top zones, takes too much of a small sample's room.
Trials::PointsByLimit Draft::points_to_show(const std::vector<uint64_t>& limits) const {
  Trials::PointsByLimit shown = points;
  std::erase_if(shown, [&](const auto& each) {
    return std::ranges::count(limits, each.first) == 0 || each.second.error > kWidestGap;
  });
  return shown;
}

bool is_worth_a_draft(const SizingOptions& options, const Variant& variant,
                      const Recording& recording) {
  return options.may_draft && !options.sweeps_front && variant.profile != nullptr &&
         !variant.model.is_simple() && variant.limits.empty() && variant.policies.size() == 1 &&
         recording.size() >= kLookupsToDraftFrom;
}

std::optional<Draft> make_draft(SizingOptions options, const Variant& variant,
                                const Recording& recording, const std::atomic<bool>* stop) {
  const Recording sample(recording, Draft::kSample);
  if (!sample.sampler()->has_enough_keys()) return std::nullopt;
  options.jobs = 1;
  options.sweep_progress = {};
  Trials trials(options, sample, stop);
  const auto trial_at = [&](uint64_t limit) { return variant.trial_at(0, limit); };
  std::optional<SizePoint> ceiling = trials.run({variant.ceiling_trial()}).front();
  if (!ceiling) return std::nullopt;

  Draft draft{std::move(*ceiling)};
  const uint64_t peak = options.swept_tier(draft.ceiling).peak_used;
  trials.add(default_limits(peak, variant.unit), draft.points, trial_at);
  const std::optional<uint64_t> least =
      trials.search(options.goal_under(draft.ceiling), peak, draft.points, trial_at, kDraftParts);
  if (!least || (stop != nullptr && *stop)) return std::nullopt;
  draft.least = *least;
  return draft;
}

}  // namespace dnscachesim::replay
