// How `size` presents its data.
#include "cli/commands/size/report.h"

#include <fmt/format.h>

#include "cli/base/text.h"
#include "cli/commands/common/latency_data.h"
#include "cli/commands/common/outcome_data.h"
#include "cli/commands/common/tier_data.h"
#include "cli/commands/size/advice_report.h"
#include "cli/commands/size/data.h"
#include "cli/commands/size/phrases.h"
#include "cli/system/interrupt.h"

namespace dnscachesim::cli {
namespace {

// One list of what each curve has under `key`, a point or a list of them, with the curve's names.
Json gathered(const Json& curves, std::string_view key) {
  Json rows = Json::array();
  for (const Json& curve : curves) {
    const auto add = [&](const Json& point) {
      Json& row = rows.emplace_back(point);
      row["policy"] = value_at(curve, "policy");
      row["variant"] = value_at(curve, "variant");
    };
    if (value_at(curve, key).is_object()) add(value_at(curve, key));
    if (!value_at(curve, key).is_array()) continue;
    for (const Json& point : value_at(curve, key)) add(point);
  }
  return rows;
}

bool has_outage(const Json& data) {
  return !value_at(data, "settings.outage").is_null() ||
         show(value_at(data, "settings.vary")).find("outage=") != std::string::npos;
}

// A sweep of expired entries can leave fewer at the end than were once live.
Note ceiling_note(const Json& data) {
  const Json& ceiling = value_at(data, "ceiling");
  const std::string rate = show(value_at(ceiling, goal_rate(data)), Unit::kShare);
  const std::string entries =
      entries_text(value_at(ceiling, sweeps_front(data) ? "peak_entries" : "entries"));
  if (value_at(data, "recommendation").is_null() && stop_flag()) {
    return {fmt::format("An unlimited cache reaches {} over {}.", rate,
                        counted(value_at(ceiling, "lookups"), "lookup"))};
  }
  if (sweeps_front(data))
    return {fmt::format("An unlimited front answers {} with {}.", rate, entries)};
  const uint64_t peak = count_at(ceiling, "peak_live_entries");
  const bool has_more = peak < count_at(ceiling, "entries");
  return {fmt::format(
      "An unlimited cache reaches {}, with at most {} live at once{}.", rate, entries_text(peak),
      has_more ? fmt::format(", and {} at the end, the expired included", entries) : "")};
}

// That of the run which is nearest to what the counters came from.
void compare_with_stats(Report& report, const Plan& plan, const replay::VariantResult& swept,
                        const StatsFlag& stats) {
  const replay::Variant& variant = plan.options.variants.front();
  const std::vector<replay::SizePoint>& points = swept.curves.front().points;
  if (const auto& today = swept.provisions.today) {
    stats.compare(report, today->point.outcome, today->model);
  } else {
    const bool has_one_size = variant.limits.size() == 1 && !points.empty();
    stats.compare(report, (has_one_size ? points.front() : swept.ceiling).outcome, variant.model);
  }
}

// Those of `fields` that some item has, less latencies that are all 0 because nothing takes time.
std::vector<Field> shown(const Json& data, const Json& items, std::vector<Field> fields) {
  std::erase_if(fields, [&](const Field& field) {
    return field.key.starts_with("latency.") && !takes_time(data);
  });
  return fields_in(items, std::move(fields));
}

// Of a real resolver, tables give the whole process. Charts give what grows.
Field memory_field(const Json& points, bool is_for_table) {
  const bool has_nodes = !fields_in(points, {"duplicated_entries"}).empty();
  if (fields_in(points, {"peak_cache_bytes"}).empty())
    return {"peak_allocated_bytes", has_nodes ? "Peak of a node" : "Memory"};
  if (is_for_table)
    return {"peak_process_bytes", has_nodes ? "Peak of a node" : "Peak of the process"};
  return {"peak_cache_bytes",
          has_nodes ? "Peak of a node's caches (modelled)" : "Peak of the caches (modelled)"};
}

LineChart chart_against(const Field& memory, Charted charted, const Json& data) {
  const bool is_latency = charted == Charted::kLatency;
  LineChart chart(is_latency ? "Mean latency against memory" : "Hit rate against memory", memory,
                  is_latency ? "latency.mean" : goal_rate(data));
  chart.log_x = true;
  for (const Json& curve : value_at(data, "curves"))
    chart.add_series(name_of(curve), value_at(curve, "points"));
  chart.set_mark("recommended", value_at(data, "recommendation"));
  if (data.contains("ceiling") && value_at(data, "variants").is_null())
    chart.level = {is_latency ? "unlimited" : "ceiling",
                   number_at(value_at(data, "ceiling"), chart.y.key)};
  return chart;
}

void add_draft_note(Report& report, const replay::SizingResult& result) {
  for (const replay::VariantResult& variant : result.variants) {
    if (!variant.drafted_on) continue;
    report.add(
        Note{fmt::format("The curve and the growth of the need are estimated from {} of the keys. "
                         "The ceiling and the advice were run on all of them, as everything is "
                         "with --sample 100%.",
                         show_brief(*variant.drafted_on, Unit::kShare))});
    return;
  }
}

void add_variants(Report& report) {
  const Json& variants = value_at(report.data(), "variants");
  report.add(
      Table("Each setting, with unlimited room", variants,
            shown(report.data(), variants,
                  {"variant", "hit_rate", "latency.mean", upstream_rate(report.data()),
                   "peak_entries", memory_field(variants, true), "unused_prefetches", "stale_hits",
                   "stale_bytes", "served_past_ttl_share", "served_changed_share"})));
}

}  // namespace

void add_curves(Report& report, Charted first) {
  const Json& data = report.data();
  const Json& curves = value_at(data, "curves");
  const Json points = gathered(curves, "points");
  const Field memory = memory_field(points, false);
  report.add(chart_against(memory, first, data));
  const Charted second = first == Charted::kLatency ? Charted::kHitRate : Charted::kLatency;
  if (second == Charted::kHitRate || takes_time(data))
    report.add(chart_against(memory, second, data), Shown::kInDetail);

  const bool has_one_curve = curves.size() == 1;
  std::vector<Field> fields{
      {"memory_limit", value_at(data, "resolver.memory_setting").is_null() || sweeps_front(data)
                           ? ""
                           : text_at(data, "resolver.memory_setting")},
      fields_in(points, {"memory_limit"}).empty() ? "capacity" : "peak_entries",
      "hit_rate",
      "front_hit_rate",
      "hit_rate_error",
      "latency.mean",
      {"latency.p90", "p90"},
      upstream_rate(data),
      memory_field(points, true),
      "duplicated_entries",
      "load_skew"};
  if (has_outage(data)) fields.emplace_back("failed");
  if (!has_one_curve) fields.insert(fields.begin(), {"policy", "variant"});
  Table table("", points, shown(data, points, fields));
  auto row = table.rows.begin();
  for (const Json& curve : curves) {
    for (const Json& point : value_at(curve, "points"))
      (row++)->emphasized =
          value_at(point, "capacity") == value_at(curve, "smallest.capacity") &&
          value_at(point, "memory_limit") == value_at(curve, "smallest.memory_limit");
  }
  // Capacities that the user named are always shown.
  const bool is_chosen = !value_at(data, "settings.capacities").empty() ||
                         !value_at(data, "settings.memory_limits").empty() || sweeps_front(data);
  report.add(table, has_one_curve || is_chosen ? Shown::kAlways : Shown::kInDetail);
  if (has_one_curve) return;
  const Json smallest = gathered(curves, "smallest");
  fields.emplace_back("goal");
  report.add(
      Table("The smallest cache that reaches the goal", smallest, shown(data, smallest, fields)));
}

void add_resolver_notes(Report& report, const Plan& plan, const ModelFlags& flags) {
  flags.add_notes(report);
  std::vector<std::string> names;
  for (const ModelFlags& varied : plan.flags) {
    if (const auto& resolver = varied.resolver(); resolver && !flags.resolver())
      names.push_back(resolver->name());
  }
  if (names.empty()) return;
  report.add(
      Note{fmt::format("Rules of {}. Each counts hits in its own way, so compare their latency and "
                       "upstream load too.",
                       joined(without_repeats(names), ", "))});
}

void report_sizing(Report& report, const Plan& plan, const replay::SizingResult& result,
                   const ModelFlags& flags, const StatsFlag& stats, Charted charted) {
  put_curves_data(report, plan, result);
  put_ceilings_data(report, plan, result);
  put_advice_data(report, plan, result.variants.front());
  flags.put_settings(report);

  add_opening(report, plan.options.variants.front());
  add_policy_advice(report);
  add_process_memory(report);
  add_growth(report);
  compare_with_stats(report, plan, result.variants.front(), stats);
  add_tier_advice(report);

  const Json& data = report.data();
  const Json& ceiling = value_at(data, "ceiling");
  report.add(ceiling_note(data));
  add_curves(report, charted);
  add_draft_note(report, result);
  add_growth_chart(report);
  add_variants(report);
  add_resolver_notes(report, plan, flags);
  report.add(fetch_time_note(data));
  add_upstream_note(report);

  add_timeline_charts(report, value_at(data, "recommendation.timeline"), Shown::kInHtml);
  report.add(BarChart("Misses that no capacity avoids, by cause", "misses",
                      value_at(ceiling, "miss_causes")),
             Shown::kInHtml);
  report.add(lifetimes_chart(value_at(data, "lifetimes")), Shown::kInHtml);
  set_points_csv(report);
}

void set_points_csv(Report& report) {
  const Json points = gathered(value_at(report.data(), "curves"), "points");
  report.set_csv(Table("", points,
                       fields_in(points, {"policy",
                                          "variant",
                                          "capacity",
                                          "memory_limit",
                                          "hits",
                                          "misses",
                                          "hit_rate",
                                          "hit_rate_error",
                                          "upstream_fetches_per_second",
                                          "entries",
                                          "allocated_bytes",
                                          "modelled_cache_bytes",
                                          "joined",
                                          "failed",
                                          "latency.mean",
                                          "latency.p50",
                                          "latency.p90",
                                          "latency.p99",
                                          "upstream_queries_per_second",
                                          "front_hit_rate",
                                          "peak_process_bytes",
                                          "peak_entries",
                                          "peak_allocated_bytes"})));
}

}  // namespace dnscachesim::cli
