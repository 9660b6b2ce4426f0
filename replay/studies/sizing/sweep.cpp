#include "replay/studies/sizing/sweep.h"

#include "replay/studies/driver/cautions.h"
#include "replay/studies/sizing/verdict.h"

namespace dnscachesim::replay {
namespace {

using Trial = Trials::Trial;

constexpr double kOnePoint = 0.01;
constexpr double kMuchLess = 2.0 / 3;

}  // namespace

Sweep::Sweep(const SizingOptions& options, const Variant& variant, const Recording& recording,
             const std::atomic<bool>* stop)
    : options_(options),
      variant_(variant),
      recording_(recording),
      stop_(stop),
      trials_(options, recording, stop),
      points_(variant.policies.size()) {}

VariantResult Sweep::run(const TrafficSummary& traffic) {
  run_every_policy(variant_.limits, true);
  const uint64_t counted = ceiling_.outcome.stats.all.lookups;
  if (counted == 0 && stop_ != nullptr && *stop_)
    throw std::runtime_error("it was interrupted in the warm-up");
  require_counted_lookups(counted, variant_.model, traffic);
  const uint64_t peak = options_.swept_tier(ceiling_).peak_used;
  if (variant_.limits.empty()) run_every_policy(default_limits(peak, variant_.unit), false);

  const double most = options_.hit_rate_of(ceiling_);
  const bool is_out_of_reach = options_.target > most;
  VariantResult result{.label = variant_.label,
                       .ceiling = ceiling_,
                       .goal = options_.target && !is_out_of_reach
                                   ? *options_.target
                                   : std::max(0.0, most - kOnePoint),
                       .target_is_out_of_reach = is_out_of_reach};
  for (size_t policy = 0; policy < points_.size(); ++policy) {
    Curve& curve = result.curves.emplace_back(Curve{variant_.policies[policy]});
    for (const auto& [limit, point] : points_[policy]) curve.points.push_back(point);
    if (stop_ != nullptr && *stop_) continue;  // the goal may be that of a ceiling that was cut
    const std::optional<uint64_t> least =
        trials_.search(result.goal, peak, points_[policy],
                       [&](uint64_t limit) { return trial_at(policy, limit); });
    if (least) curve.recommended = points_[policy][*least];
  }
  return result;
}

void Sweep::advise(VariantResult& result, const Recording& todays_rules) {
  const Profile* profile = variant_.profile;
  const Curve* curve = result.advised_curve(options_, profile);
  if (curve == nullptr || !curve->recommended) return;
  const auto tried = [&](const SizePoint& point) {
    const Trial trial{variant_.model, curve->policy, point.capacity};
    return Tried{trial, point};
  };
  Tried chosen = tried(*curve->recommended);
  if (!options_.sweeps_front) {
    result.growth = trace_growth(curve - result.curves.data(), chosen.trial.size.limit,
                                 !result.target_is_out_of_reach);
  }
  if (!options_.rival_policy.empty()) result.rival = try_rival(chosen.point, result.goal);
  if (profile != nullptr && profile->model.sizes && curve->policy == profile->policy) {
    if (std::optional<Tried> split = split_pools(trials_, chosen, result.goal)) {
      result.split = split->point;
      chosen = std::move(*split);
    }
    Provisioner provisioner(trials_, variant_, chosen, ceiling_);
    Trials by_todays_rules(options_, todays_rules, stop_);
    result.provisions =
        provide(provisioner, options_, result,
                options_.today ? provisioner.run(*options_.today, by_todays_rules) : std::nullopt);
  }
  if (!variant_.model.front) return;
  if (const std::optional<Provision>& present = result.provisions.present) {
    chosen = tried(present->point);
    chosen.trial.model = present->model;
  } else if (variant_.limits.size() == 1 && !curve->points.empty()) {
    chosen = tried(curve->points.front());  // one size that is named is taken for today's
  }
  result.tier_trial = try_larger_tiers(trials_, chosen);
}

// The longest runs first, so that the threads end together.
void Sweep::run_every_policy(std::vector<uint64_t> limits, bool with_ceiling) {
  std::ranges::sort(limits, std::greater());
  std::vector<Trial> trials;
  if (with_ceiling) {
    const std::string_view first = variant_.policies.front();
    trials.push_back({variant_.model, first == kBelady ? "lru" : first, {variant_.unit}, true});
  }
  for (const uint64_t limit : limits) {
    for (size_t policy = 0; policy < points_.size(); ++policy)
      trials.push_back(trial_at(policy, limit));
  }
  std::vector<std::optional<SizePoint>> results = trials_.run(trials);
  auto result = results.begin();
  if (with_ceiling) ceiling_ = (result++)->value_or(SizePoint());
  for (const uint64_t limit : limits) {
    for (Trials::PointsByLimit& points : points_) {
      if (std::optional<SizePoint>& point = *result++) points[limit] = std::move(*point);
    }
  }
}

// The first half of the input needs at least about half as much, and some run must enclose that.
Growth Sweep::trace_growth(size_t policy, uint64_t recommended, bool has_target) {
  Trials::PointsByLimit& points = points_[policy];
  const uint64_t smaller = recommended * 2 / 5;
  if (smaller > 0 && points.lower_bound(smaller / 2)->first > recommended / 2) {
    if (std::optional<SizePoint> point = trials_.run({trial_at(policy, smaller)}).front())
      points[smaller] = std::move(*point);
  }
  const Model& model = variant_.model;
  const uint32_t lifetime = recording_.lifetimes().exceeded_by(kOnePoint).value_or(model.ttl.max);
  return growth_of(
      ceiling_, points,
      {has_target ? options_.target : std::nullopt, kOnePoint,
       static_cast<double>(lifetime) + model.stale_window, options_.horizon, model.warmup});
}

std::optional<SizePoint> Sweep::try_rival(const SizePoint& recommended, double goal) {
  const cache::Capacity peak{cache::Capacity::Unit::kBytes,
                             options_.swept_tier(recommended).peak_allocated_bytes()};
  const Trial trial{variant_.model, options_.rival_policy, peak.times(kMuchLess)};
  std::optional<SizePoint> point = trials_.run({trial}).front();
  const bool will_do = point && options_.swept_tier(*point).peak_entries() > 0 && goal > 0 &&
                       point->hit_rate() >= goal;
  return will_do ? point : std::nullopt;
}

}  // namespace dnscachesim::replay
