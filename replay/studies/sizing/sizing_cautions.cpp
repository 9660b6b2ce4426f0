#include "replay/studies/sizing/sizing_cautions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "replay/resolver/profiles/configuration.h"
#include "replay/studies/driver/cautions.h"

namespace dnscachesim::replay {
namespace {

// A sample's cache behaves like the whole one only from about this size.
constexpr uint64_t kLeastSampledEntries = 50;

std::string what_ifs_to_try(const Model& model) {
  std::vector<std::string_view> flags;
  if (!model.prefetch.is_on()) flags.emplace_back("--prefetch");
  if (model.stale_window == 0) flags.emplace_back("--serve-stale");
  flags.emplace_back("a higher --min-ttl");
  return fmt::to_string(fmt::join(flags, " or "));
}

Warning out_of_reach(const SizingOptions& options, const VariantResult& variant) {
  const double target = options.target.value_or(0);
  const SizePoint& ceiling = variant.ceiling;
  const Stats& stats = ceiling.outcome.stats;
  const auto percent = [&](MissCause cause) {
    return 100 * share_of(stats.misses_by(cause), stats.all.lookups);
  };
  return {"target_out_of_reach",
          fmt::format("no cache reaches {:.4g}% on this traffic{}: an unlimited one stops at "
                      "{:.1f}%, since {:.1f}% of lookups ask for a name for the first time, "
                      "{:.1f}% come after expiry and {:.1f}% cannot be cached; room helps none of "
                      "these, so try {}",
                      100 * target, variant.label.empty() ? "" : " with " + variant.label,
                      100 * options.hit_rate_of(ceiling), percent(MissCause::kFirstSeen),
                      percent(MissCause::kExpired), percent(MissCause::kUncacheable),
                      what_ifs_to_try(options.variants.front().model))};
}

// Whether the cache gained more than a twentieth of its entries in the last three fifths of the
// run.
bool filled_late(const Outcome& outcome) {
  const Moment& end = outcome.timeline.back();
  uint64_t earlier = 0;
  for (const Moment& moment : outcome.timeline) {
    if (moment.second <= 0.4 * end.second) earlier = moment.entries;
  }
  return end.entries > 0 && share_of(earlier, end.entries) < 0.95;
}

std::string outlook_of(const Growth& growth) {
  if (!growth.at_most)
    return "so the ceiling may rise, and the need for the target is not projected";
  if (!growth.by_horizon)
    return "though the input reaches the horizon (to look further, give a later --horizon)";
  const auto factor = [](double times) {
    return fmt::format("{:.{}f}", times, times < 10 ? 1 : 0);
  };
  return fmt::format("and is projected to be {} to {} times as large by the --horizon",
                     factor(growth.by_horizon->low), factor(growth.by_horizon->high));
}

void warn_if_unsettled(const Growth& growth, const TrafficSummary& traffic,
                       std::vector<Warning>& warnings) {
  if (growth.is_settled) return;
  warnings.push_back(
      {"not_settled",
       fmt::format("the size that {} grew by {:.0f}% in the second half of the input, {}{}",
                   growth.at_most ? "is needed" : "comes within a point of the ceiling",
                   100 * (growth.in_second_half - 1), outlook_of(growth),
                   advice_on_length(traffic))});
}

void warn_about_what_ifs(const Profile* profile, const Provisions& provisions,
                         std::vector<Warning>& warnings) {
  if (!provisions.recommended) return;
  for (const RuleDifference& rule :
       rules_beyond_settings(*profile, provisions.recommended->model)) {
    if (rule.rule == Rule::kRecursion) continue;  // that tells of the set-up, and asks no change
    warnings.push_back(
        {"not_as_simulated",
         fmt::format("no setting of {} makes {} {}, so its lines will not give these figures",
                     profile->name, rule.name, rule.first)});
  }
  if (!provisions.today || !provisions.present) return;
  const double loss = provisions.today->point.hit_rate() - provisions.present->point.hit_rate();
  if (loss < 0.001) return;
  warnings.push_back(
      {"what_if_loses_hits",
       fmt::format("at today's sizes the what-if loses {:.1f} points of hit rate; it is among the "
                   "lines because it was asked for, and is not advice",
                   100 * loss)});
}

void warn_if_filling(const SizingOptions& options, const VariantResult& variant,
                     const TrafficSummary& traffic, std::vector<Warning>& warnings) {
  const Curve* best = variant.best_curve(options);
  const std::vector<SizePoint>& points = variant.curves.front().points;
  if (best != nullptr && best->recommended && !variant.growth.is_settled &&
      filled_late(best->recommended->outcome)) {
    warnings.push_back(
        {"cache_still_filling", "a cache of the needed size spent much of the input filling up"});
  } else if (!options.variants.front().limits.empty() && !points.empty() &&
             options.swept_tier(points.back()).evictions == 0) {
    warnings.push_back(
        {"cache_still_filling",
         fmt::format("the largest cache never filled, so this traffic does not test it{}",
                     advice_on_length(traffic))});
  }
}

void warn_about_sample(const Sampler& sampler, const Model& model, const VariantResult& variant,
                       std::vector<Warning>& warnings) {
  uint64_t fewest_entries = variant.ceiling.outcome.tiers.back().peak_entries();
  for (const Curve& curve : variant.curves) {
    if (!curve.points.empty())
      fewest_entries =
          std::min(fewest_entries, curve.points.front().outcome.tiers.back().peak_entries());
  }
  fewest_entries = cache::Capacity{.limit = fewest_entries}.times(sampler.share()).limit;
  if (!sampler.has_enough_keys() || fewest_entries < kLeastSampledEntries) {
    warnings.push_back(
        {"small_sample",
         fmt::format("the sample has about {:.0f} keys, and its smallest cache holds {} "
                     "of them, so hit rates can be off by more than the stated "
                     "error, and memory too; use a larger --sample, or none",
                     sampler.keys_drawn(), fewest_entries)});
  }
  if (model.storage != Storage::kMessages || model.recursion) {
    warnings.push_back(
        {"sample_splits_rrsets",
         "this resolver shares RRsets or delegations between questions, and a sample of questions "
         "shares fewer, "
         "so hit rates come out low and sizes high; leave out --sample for figures to act on"});
  }
}

}  // namespace

std::vector<Warning> sizing_warnings(const SizingOptions& options, const SizingResult& result,
                                     const Recording& recording) {
  std::vector<Warning> warnings;
  const VariantResult& variant = result.variants.front();
  if (variant.target_is_out_of_reach) warnings.push_back(out_of_reach(options, variant));
  warn_if_short(result.traffic, recording.model(), recording.lifetimes(), warnings);
  warn_if_coarse(result.traffic, recording.model(), warnings);
  warn_if_undisrupted(result.traffic, recording.model(), warnings);
  warn_if_unsettled(variant.growth, result.traffic, warnings);
  warn_about_what_ifs(options.variants.front().profile, variant.provisions, warnings);
  warn_if_filling(options, variant, result.traffic, warnings);
  if (const auto& sampler = recording.sampler())
    warn_about_sample(*sampler, recording.model(), variant, warnings);
  return warnings;
}

}  // namespace dnscachesim::replay
