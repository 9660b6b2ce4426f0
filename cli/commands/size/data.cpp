// The JSON of `size`.
#include "cli/commands/common/latency_data.h"
#include "cli/commands/common/outcome_data.h"
#include "cli/commands/size/report.h"

namespace dnscachesim::cli {
namespace {

using replay::SizePoint;

// Writes the figures of one variant.
class VariantData {
 public:
  VariantData(const replay::VariantResult& variant, const replay::Model& model,
              const ModelFlags& flags)
      : variant_(variant),
        model_(model),
        profile_(flags.resolver() ? flags.resolver()->profile : nullptr) {}

  Value curve(const replay::Curve& curve) const {
    Value data;
    data["policy"] = curve.policy;
    if (!variant_.label.empty()) data["variant"] = variant_.label;
    Value& points = data["points"] = Value::list();
    for (const SizePoint& each : curve.points) points.append(point(each));
    if (curve.recommended) {
      data["smallest"] = point(*curve.recommended);
      data["smallest"]["goal"] = variant_.goal;
    }
    return data;
  }

  Value ceiling() const {
    Value data = point(variant_.ceiling);
    if (!variant_.label.empty()) data["variant"] = variant_.label;
    data["peak_live_entries"] = variant_.ceiling.peak_live_entries;
    data["miss_causes"] = miss_causes_data(variant_.ceiling.outcome.stats);
    return data;
  }

  Value recommendation() const {
    const replay::Curve* own = resolvers_own_curve();
    const replay::Curve* best = own != nullptr ? own : variant_.best_curve();
    if (best == nullptr || !best->recommended) return {};
    Value data = point(*best->recommended);
    data["policy"] = best->policy;
    if (!variant_.label.empty()) data["variant"] = variant_.label;
    data["goal"] = variant_.goal;
    data["target_out_of_reach"] = variant_.target_is_out_of_reach;
    if (own != nullptr && profile_->configuration != nullptr)
      data["configuration"] = profile_->configuration(size_of(*best->recommended));
    data["timeline"] = timeline_data(best->recommended->outcome);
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
    return is_given ? point.capacity.limit : point.outcome.most_entries;
  }

  replay::CacheSize size_of(const SizePoint& point) const {
    const replay::ModelledBytes& bytes = point.outcome.modelled;
    const bool is_given = point.capacity.unit == cache::Capacity::Unit::kWeight;
    return {entries_per_node(point),
            {is_given ? point.capacity.limit : bytes.setting / model_.nodes,
             bytes.reported / model_.nodes, bytes.resident / model_.nodes}};
  }

  Value point(const SizePoint& point) const {
    Value data;
    if (!point.capacity.is_unlimited()) {
      data["capacity"] = entries_per_node(point);
      if (point.capacity.unit != cache::Capacity::Unit::kEntries)
        data["memory_limit"] = point.capacity.limit;
    }
    put_stats(data, point.outcome, model_);
    if (point.error) data["hit_rate_error"] = *point.error;
    data["latency"] = latency_data(point.outcome.stats.latency());
    data["entries"] = point.outcome.entries;
    data["allocated_bytes"] = point.outcome.allocated_bytes;
    put_node_totals(data, point.outcome);
    if (profile_ != nullptr) put_modelled_memory(data, point.outcome, *profile_, model_.nodes);
    return data;
  }

  const replay::VariantResult& variant_;
  const replay::Model& model_;
  const replay::Profile* profile_;
};

}  // namespace

void put_sizing_data(Report& report, const replay::SizingOptions& options,
                     const replay::SizingResult& result, const ModelFlags& flags) {
  Value& curves = report["curves"] = Value::list();
  for (size_t i = 0; i < result.variants.size(); ++i) {
    const replay::VariantResult& variant = result.variants[i];
    const VariantData data(variant, options.variants[i].model, flags);
    for (const replay::Curve& curve : variant.curves) curves.append(data.curve(curve));
    if (i == 0) {
      report["ceiling"] = data.ceiling();
      report["recommendation"] = data.recommendation();
    }
    if (!variant.label.empty()) report["variants"].append(data.ceiling());
  }
  const auto slowest =
      std::ranges::max_element(options.variants, {}, [](const replay::Variant& variant) {
        return std::pair(variant.model.fetch_time.is_learned, variant.model.fetch_time.fixed);
      });
  report["fetch_time"] = fetch_time_data(slowest->model.fetch_time, result.traffic.timing);
  report["lifetimes"] = lifetimes_data(result.lifetimes);
}

}  // namespace dnscachesim::cli
