#include "cli/commands/size/data.h"

#include "cli/commands/common/latency_data.h"
#include "cli/commands/common/outcome_data.h"
#include "cli/commands/common/tier_data.h"

namespace dnscachesim::cli {
namespace {

Json curve_data(const replay::Curve& curve, const replay::VariantResult& variant,
                const PointData& point_data) {
  Json data;
  data["policy"] = curve.policy;
  if (!variant.label.empty()) data["variant"] = variant.label;
  if (variant.drafted_on) data["drafted_on"] = *variant.drafted_on;
  Json& points = data["points"] = Json::array();
  for (const replay::SizePoint& point : curve.points) points.push_back(point_data(point));
  if (curve.recommended) {
    data["smallest"] = point_data(*curve.recommended);
    data["smallest"]["goal"] = variant.goal;
  }
  return data;
}

Json ceiling_data(const replay::VariantResult& variant, const PointData& point_data) {
  Json data = point_data(variant.ceiling);
  if (!variant.label.empty()) data["variant"] = variant.label;
  data["peak_live_entries"] = variant.ceiling.peak_live_entries;
  data["miss_causes"] = miss_causes_data(variant.ceiling.outcome.stats);
  return data;
}

}  // namespace

// Under a limit in bytes, the capacity is the entries that the fullest cache ends up holding.
Json PointData::operator()(const replay::SizePoint& point) const {
  const replay::Model& model = variant_.model;
  const replay::TierOutcome& tier = options_.swept_tier(point);
  Json data;
  if (!point.capacity.is_unlimited()) {
    const bool is_in_entries = point.capacity.unit == cache::Capacity::Unit::kEntries;
    data["capacity"] = is_in_entries ? point.capacity.limit : tier.most_entries;
    if (!is_in_entries) data["memory_limit"] = point.capacity.limit;
  }
  put_stats(data, point.outcome, model);
  if (point.error) data["hit_rate_error"] = *point.error;
  data["latency"] = latency_data(point.outcome.stats.latency());
  data["entries"] = tier.entries;
  data["allocated_bytes"] = tier.allocated_bytes;
  if (!options_.sweeps_front) put_node_totals(data, point.outcome);
  put_node_memory(data, tier, variant_.profile,
                  options_.sweeps_front ? model.front->nodes : model.nodes);
  if (!model.front) return data;
  data["front_hit_rate"] = point.outcome.tiers.front().count.rate();
  data["tiers"] = tiers_data(point.outcome, model, flags_);
  return data;
}

void put_curves_data(Report& report, const Plan& plan, const replay::SizingResult& result) {
  report["curves"] = Json::array();
  for (size_t i = 0; i < result.variants.size(); ++i) {
    for (const replay::Curve& curve : result.variants[i].curves)
      report["curves"].push_back(curve_data(curve, result.variants[i], PointData(plan, i)));
  }
  const auto slowest =
      std::ranges::max_element(plan.options.variants, {}, [](const replay::Variant& variant) {
        return std::pair(variant.model.fetch_time.is_learned, variant.model.fetch_time.fixed);
      });
  report["fetch_time"] = fetch_time_data(slowest->model.fetch_time, result.traffic.timing);
  report["lifetimes"] = lifetimes_data(result.lifetimes);
}

void put_ceilings_data(Report& report, const Plan& plan, const replay::SizingResult& result) {
  const replay::VariantResult& first = result.variants.front();
  report["ceiling"] = ceiling_data(first, PointData(plan, 0));
  report["upstream"] =
      upstream_data(first.ceiling.outcome, plan.options.variants.front().model, result.traffic);
  for (size_t i = 0; i < result.variants.size() && !first.label.empty(); ++i)
    report["variants"].push_back(ceiling_data(result.variants[i], PointData(plan, i)));
}

}  // namespace dnscachesim::cli
