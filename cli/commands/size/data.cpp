// The JSON of `size`.
#include "cli/commands/common/latency_data.h"
#include "cli/commands/common/outcome_data.h"
#include "cli/commands/common/tier_data.h"
#include "cli/commands/size/report.h"

namespace dnscachesim::cli {
namespace {

using replay::SizePoint;

// Writes the figures of one variant.
class VariantData {
 public:
  VariantData(const replay::SizingOptions& options, const replay::VariantResult& variant,
              const replay::Model& model, const ModelFlags& flags)
      : options_(options),
        variant_(variant),
        model_(model),
        flags_(flags),
        profile_(options.sweeps_front ? flags.front().profile() : flags.profile()),
        nodes_(options.sweeps_front ? model.front->nodes : model.nodes) {}

  Json curve(const replay::Curve& curve) const {
    Json data;
    data["policy"] = curve.policy;
    if (!variant_.label.empty()) data["variant"] = variant_.label;
    Json& points = data["points"] = Json::array();
    for (const SizePoint& each : curve.points) points.push_back(point(each));
    if (curve.recommended) {
      data["smallest"] = point(*curve.recommended);
      data["smallest"]["goal"] = variant_.goal;
    }
    return data;
  }

  Json ceiling() const {
    Json data = point(variant_.ceiling);
    if (!variant_.label.empty()) data["variant"] = variant_.label;
    data["peak_live_entries"] = variant_.ceiling.peak_live_entries;
    data["miss_causes"] = miss_causes_data(variant_.ceiling.outcome.stats);
    return data;
  }

  Json recommendation() const {
    const replay::Curve* own = resolvers_own_curve();
    const replay::Curve* best = own != nullptr ? own : variant_.best_curve(options_);
    if (best == nullptr || !best->recommended) return {};
    const SizePoint& chosen = variant_.split ? *variant_.split : *best->recommended;
    const replay::TierOutcome& tier = options_.swept_tier(chosen);
    Json data = point(chosen);
    if (Json pools = pools_data(tier); !pools.is_null()) data["pools"] = std::move(pools);
    data["policy"] = best->policy;
    if (!variant_.label.empty()) data["variant"] = variant_.label;
    data["goal"] = variant_.goal;
    data["target_out_of_reach"] = variant_.target_is_out_of_reach;
    if (own != nullptr && !profile_->settings.empty())
      data["configuration"] =
          replay::configuration_lines(*profile_, options_.sweeps_front ? *model_.front : model_,
                                      replay::CacheSize::of(tier, chosen.capacity));
    data["timeline"] = timeline_data(chosen.outcome);
    return data;
  }

  Json tier_advice(const replay::TierTrial& trial) const {
    const replay::Outcome& before = trial.before.outcome;
    const auto gains = [&](const replay::Outcome& after) {
      const auto saved = [&](uint64_t was, uint64_t is) {
        return (static_cast<double>(was) - static_cast<double>(is)) / before.counted_seconds;
      };
      Json data;
      data["hit_rate_gained"] = after.stats.all.rate() - before.stats.all.rate();
      data["upstream_queries_avoided_per_second"] =
          saved(before.stats.upstream_queries, after.stats.upstream_queries);
      data["back_lookups_avoided_per_second"] =
          saved(before.tiers.back().count.lookups, after.tiers.back().count.lookups);
      return data;
    };
    Json data;
    data["deserves"] = trial.deserving_tier();
    data["extra_bytes"] = trial.extra_bytes;
    data["from"] = point(trial.before);
    data["to"]["front"] = gains(trial.with_larger_front.outcome);
    data["to"]["back"] = gains(trial.with_larger_back.outcome);
    return data;
  }

  Json policy_advice(const SizePoint& rival, const SizePoint& recommended) const {
    Json data;
    data["policy"] = options_.rival_policy;
    data["memory_limit"] = rival.capacity.limit;
    data["reached_hit_rate"] = rival.hit_rate();
    data["memory_share"] =
        replay::share_of(rival.outcome.allocated_bytes, recommended.outcome.allocated_bytes);
    return data;
  }

 private:
  // A real resolver cannot be told to use another policy than its own.
  const replay::Curve* resolvers_own_curve() const {
    if (profile_ == nullptr) return nullptr;
    const auto own = std::ranges::find(variant_.curves, profile_->policy, &replay::Curve::policy);
    return own != variant_.curves.end() ? &*own : nullptr;
  }

  // Under a limit in bytes, the capacity is the entries that the fullest cache ends up holding.
  uint64_t entries_per_node(const SizePoint& point) const {
    const bool is_given =
        point.capacity.unit == cache::Capacity::Unit::kEntries && !point.capacity.is_unlimited();
    return is_given ? point.capacity.limit : options_.swept_tier(point).most_entries;
  }

  Json point(const SizePoint& point) const {
    Json data;
    if (!point.capacity.is_unlimited()) {
      data["capacity"] = entries_per_node(point);
      if (point.capacity.unit != cache::Capacity::Unit::kEntries)
        data["memory_limit"] = point.capacity.limit;
    }
    put_stats(data, point.outcome, model_);
    if (point.error) data["hit_rate_error"] = *point.error;
    data["latency"] = latency_data(point.outcome.stats.latency());
    const replay::TierOutcome& tier = options_.swept_tier(point);
    data["entries"] = tier.entries;
    data["allocated_bytes"] = tier.allocated_bytes;
    if (!options_.sweeps_front) put_node_totals(data, point.outcome);
    put_modelled_memory(data, tier.modelled, profile_, nodes_);
    if (!model_.front) return data;
    data["front_hit_rate"] = point.outcome.tiers.front().count.rate();
    data["tiers"] = tiers_data(point.outcome, model_, flags_);
    return data;
  }

  const replay::SizingOptions& options_;
  const replay::VariantResult& variant_;
  const replay::Model& model_;
  const ModelFlags& flags_;
  const replay::Profile* profile_;  // these two are of the swept tier
  uint32_t nodes_;
};

}  // namespace

void put_curves_data(Report& report, const replay::SizingOptions& options,
                     const replay::SizingResult& result, const ModelFlags& flags) {
  report["curves"] = Json::array();
  for (size_t i = 0; i < result.variants.size(); ++i) {
    const replay::VariantResult& variant = result.variants[i];
    const VariantData data(options, variant, options.variants[i].model, flags);
    for (const replay::Curve& curve : variant.curves) report["curves"].push_back(data.curve(curve));
  }
  const auto slowest =
      std::ranges::max_element(options.variants, {}, [](const replay::Variant& variant) {
        return std::pair(variant.model.fetch_time.is_learned, variant.model.fetch_time.fixed);
      });
  report["fetch_time"] = fetch_time_data(slowest->model.fetch_time, result.traffic.timing);
  report["lifetimes"] = lifetimes_data(result.lifetimes);
}

void put_sizing_data(Report& report, const replay::SizingOptions& options,
                     const replay::SizingResult& result, const ModelFlags& flags) {
  put_curves_data(report, options, result, flags);
  for (size_t i = 0; i < result.variants.size(); ++i) {
    const replay::VariantResult& variant = result.variants[i];
    const VariantData data(options, variant, options.variants[i].model, flags);
    if (i == 0) {
      report["ceiling"] = data.ceiling();
      report["recommendation"] = data.recommendation();
      if (variant.tier_trial) report["tier_advice"] = data.tier_advice(*variant.tier_trial);
      if (const auto& recommended = variant.curves.front().recommended;
          recommended && variant.rival)
        report["policy_advice"] = data.policy_advice(*variant.rival, *recommended);
      report["upstream"] =
          upstream_data(variant.ceiling.outcome, options.variants[i].model, result.traffic);
    }
    if (!variant.label.empty()) report["variants"].push_back(data.ceiling());
  }
}

}  // namespace dnscachesim::cli
