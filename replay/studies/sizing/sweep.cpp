#include "replay/studies/sizing/sweep.h"

#include "replay/studies/driver/cautions.h"
#include "replay/studies/driver/parallel.h"
#include "replay/studies/sizing/verdict.h"

namespace dnscachesim::replay {
namespace {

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
  if (is_worth_a_draft(options_, variant_, recording_)) {
    run_ceiling_beside_draft();
  } else {
    run_every_policy(variant_.limits, true);
  }
  const uint64_t counted = ceiling_.outcome.stats.all.lookups;
  if (counted == 0 && stop_ != nullptr && *stop_)
    throw std::runtime_error("it was interrupted in the warm-up");
  require_counted_lookups(counted, variant_.model, traffic);

  VariantResult result{.label = variant_.label,
                       .ceiling = ceiling_,
                       .goal = options_.goal_under(ceiling_),
                       .target_is_out_of_reach = options_.target > options_.hit_rate_of(ceiling_)};
  if (draft_) close_in_from_draft(result.goal);
  const std::vector<uint64_t> usual_limits =
      default_limits(options_.swept_tier(ceiling_).peak_used, variant_.unit);
  if (variant_.limits.empty() && !draft_) run_every_policy(usual_limits, false);
  if (draft_) result.drafted_on = Draft::kSample;

  for (size_t policy = 0; policy < points_.size(); ++policy) {
    Curve& curve = result.curves.emplace_back(Curve{variant_.policies[policy]});
    for (const auto& [limit, point] :
         draft_ ? draft_->points_to_show(usual_limits) : points_[policy])
      curve.points.push_back(point);
    if (const std::optional<uint64_t> least = search(policy, result.goal))
      curve.recommended = points_[policy][*least];
  }
  return result;
}

std::optional<uint64_t> Sweep::search(size_t policy, double goal) {
  if (stop_ != nullptr && *stop_) return std::nullopt;  // the goal may be that of a cut ceiling
  return trials_.search(goal, options_.swept_tier(ceiling_).peak_used, points_[policy],
                        [&](uint64_t limit) { return variant_.trial_at(policy, limit); });
}

void Sweep::run_ceiling_beside_draft() {
  parallel_for(2, options_.jobs, [&](size_t job) {
    if (job == 0) run_every_policy({}, true);
    if (job == 1) draft_ = make_draft(options_, variant_, recording_, stop_);
  });
}

// Steps outwards from the draft's size until exact runs enclose the goal. Drops a draft that they
// belie.
void Sweep::close_in_from_draft(double goal) {
  constexpr double kStride = 1.09;  // within a tenth, after rounding
  constexpr int kMostRounds = 3;
  Trials::PointsByLimit& points = points_.front();
  const auto reaches = [&](const auto& each) { return each.second.hit_rate() >= goal; };
  double low = static_cast<double>(draft_->least) / std::sqrt(kStride);
  for (int round = 0; round < kMostRounds; ++round) {
    trials_.add({to_three_digits(low * kStride), to_three_digits(low)}, points,
                [&](uint64_t limit) { return variant_.trial_at(0, limit); });
    const size_t enough = std::ranges::count_if(points, reaches);
    if (enough > 0 && enough < points.size()) break;
    low *= std::pow(kStride, enough == 0 ? 2 : -2);
  }
  const std::optional<uint64_t> least = search(0, goal);
  if (!least || !draft_->agrees_with(ceiling_, points[*least])) draft_.reset();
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
  if (with_ceiling) trials.push_back(variant_.ceiling_trial());
  for (const uint64_t limit : limits) {
    for (size_t policy = 0; policy < points_.size(); ++policy)
      trials.push_back(variant_.trial_at(policy, limit));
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
  if (!draft_ && smaller > 0 && points.lower_bound(smaller / 2)->first > recommended / 2) {
    if (std::optional<SizePoint> point = trials_.run({variant_.trial_at(policy, smaller)}).front())
      points[smaller] = std::move(*point);
  }
  const Model& model = variant_.model;
  const uint32_t lifetime = recording_.lifetimes().exceeded_by(kOnePoint).value_or(model.ttl.max);
  return growth_of(draft_ ? draft_->ceiling : ceiling_, draft_ ? draft_->points : points,
                   {has_target ? options_.target : std::nullopt, kOnePoint,
                    static_cast<double>(lifetime) + model.stale_window, options_.horizon,
                    model.warmup, draft_ ? Draft::kSample : options_.sample});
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
