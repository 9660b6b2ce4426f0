#include "cli/commands/size/watch_report.h"

#include <fmt/format.h>

#include "cli/commands/common/latency_data.h"
#include "cli/commands/common/outcome_data.h"
#include "cli/commands/common/watch.h"
#include "cli/commands/size/data.h"
#include "replay/studies/sizing/belady.h"

namespace dnscachesim::cli {
namespace {

using replay::SizePoint;

std::string size_text(const replay::SizingOptions& options, const SizePoint& point) {
  const uint64_t limit = point.capacity.limit;
  return fmt::format("{} with {}", show(options.hit_rate_of(point), Unit::kShare),
                     point.capacity.unit == cache::Capacity::Unit::kEntries
                         ? entries_text(limit)
                         : show(limit, Unit::kBytes));
}

std::string range_text(const replay::SizingOptions& options, const replay::VariantResult& variant) {
  const replay::Curve& curve = variant.curves.front();
  const std::string largest = size_text(options, curve.points.back());
  return fmt::format(
      "Over {}, {}{}{} reaches {}{}.",
      counted(curve.points.back().outcome.stats.all.lookups, "lookup"), curve.policy,
      options.sweeps_front ? " in front" : "", variant.label.empty() ? "" : " at " + variant.label,
      curve.points.size() > 1 ? size_text(options, curve.points.front()) + ", and " : "", largest);
}

std::string target_text(const replay::SizingOptions& options, const replay::Curve& curve,
                        double target) {
  const auto least = std::ranges::find_if(
      curve.points, [&](const SizePoint& point) { return options.hit_rate_of(point) >= target; });
  const std::string goal = show_brief(target, Unit::kShare);
  if (least == curve.points.end()) return fmt::format("None of these sizes reaches {}.", goal);
  return fmt::format("The smallest of these sizes that reaches {} gives {}.", goal,
                     size_text(options, *least));
}

// A share of no lookups is not 0.
void blank_empty_rates(Json& curves) {
  for (Json& curve : curves) {
    for (Json& point : curve["points"]) {
      if (count_at(point, "lookups") > 0) continue;
      for (const char* key : {"hit_rate", "front_hit_rate", "latency"}) {
        if (point.contains(key)) point[key] = nullptr;
      }
    }
  }
}

}  // namespace

void require_watchable(const replay::SizingOptions& options) {
  if (std::ranges::any_of(options.variants, [](const auto& each) { return each.limits.empty(); })) {
    throw UsageError(
        "a watch keeps no traffic to choose sizes from; give them with --capacity or --memory");
  }
  if (std::ranges::count(options.variants.front().policies, replay::kBelady) > 0)
    throw UsageError("--policy: belady needs the future, which a watch does not have");
  if (options.sample < 1) throw UsageError("--sample is for a recorded input, not for a watch");
}

void report_watched_sizes(Report& report, const Plan& plan, const replay::SizingResult& result,
                          const ModelFlags& flags, Charted charted) {
  const replay::SizingOptions& options = plan.options;
  put_curves_data(report, plan, result);
  blank_empty_rates(report["curves"]);
  flags.put_settings(report);
  set_points_csv(report);
  const replay::VariantResult& variant = result.variants.front();
  if (variant.curves.front().points.front().outcome.stats.all.lookups == 0) {
    report.add(Headline{kNoLookupsText});
    return;
  }
  report.add(Headline{range_text(options, variant)});
  add_curves(report, charted);
  add_resolver_notes(report, plan, flags);
  report.add(fetch_time_note(report.data()));
  if (options.target)
    report.add(Headline{target_text(options, variant.curves.front(), *options.target)});
  report.add(lifetimes_chart(value_at(report.data(), "lifetimes")), Shown::kInHtml);
}

}  // namespace dnscachesim::cli
