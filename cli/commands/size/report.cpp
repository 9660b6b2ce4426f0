// How `size` presents its data.
#include "cli/commands/size/report.h"

#include <fmt/format.h>

#include "cli/commands/common/latency_data.h"
#include "cli/commands/common/outcome_data.h"
#include "cli/commands/common/tier_data.h"

namespace dnscachesim::cli {
namespace {

std::string name_of(const Json& curve) {
  const Json& variant = value_at(curve, "variant");
  return text_at(curve, "policy") + (variant.is_null() ? "" : ", " + variant.get<std::string>());
}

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

bool sweeps_front(const Json& data) {
  return value_at(data, "settings.sweep") == "front";
}

bool has_outage(const Json& data) {
  const Json& varied = value_at(data, "settings.vary");
  return !value_at(data, "settings.outage").is_null() ||
         (varied.is_string() && varied.get<std::string>().starts_with("outage="));
}

bool recurses(const Json& data) {
  return value_at(data, "settings.recursion") == true;
}

// The key of the rate that the goal is for.
const char* goal_rate(const Json& data) {
  return sweeps_front(data) ? "front_hit_rate" : "hit_rate";
}

uint64_t swept_nodes(const Json& data) {
  return count_at(data, sweeps_front(data) ? "settings.front.nodes" : "settings.nodes");
}

std::string ceiling_text(const Json& data) {
  const Json& ceiling = value_at(data, "ceiling");
  const std::string reaches =
      fmt::format("{} with {}", show(value_at(ceiling, goal_rate(data)), Unit::kShare),
                  entries_text(value_at(ceiling, "entries")));
  if (sweeps_front(data)) return fmt::format("An unlimited front answers {}.", reaches);
  const Json& peak = value_at(ceiling, "peak_live_entries");
  return fmt::format("An unlimited cache reaches {}{} {} are live at once.", reaches,
                     peak.get<uint64_t>() > count_at(ceiling, "entries") ? " at the end; up to"
                                                                         : ", of which at most",
                     show(peak, Unit::kCount));
}

std::string recommendation_text(const Json& data) {
  const Json& advice = value_at(data, "recommendation");
  const Json& target = value_at(data, "settings.target_hit_rate");
  const std::string ceiling =
      show(value_at(value_at(data, "ceiling"), goal_rate(data)), Unit::kShare);
  if (advice.is_null())
    return fmt::format("An unlimited cache reaches {}; no size was settled on.", ceiling);

  if (count_at(data, "ceiling.hits") == 0) return "No cache of any size has a hit on this traffic.";

  const Json& modelled = value_at(advice, "modelled_cache_bytes");
  const std::string memory =
      modelled.is_null()
          ? show(count_at(advice, "allocated_bytes") / swept_nodes(data), Unit::kBytes)
          : show(modelled, Unit::kBytes) + ", modelled";
  const std::string entries = entries_text(value_at(advice, "capacity"));
  std::string size =
      value_at(advice, "memory_limit").is_null()
          ? fmt::format("{} ({})", entries, memory)
          : fmt::format("{} ({})", show(value_at(advice, "memory_limit"), Unit::kBytes), entries);
  if (!value_at(advice, "pools").is_null())
    size = fmt::format("pools of {} in all (modelled)", show(modelled, Unit::kBytes));
  if (swept_nodes(data) > 1) size += " on each node";
  if (!value_at(data, "settings.front").is_null())
    size += sweeps_front(data) ? " in front" : " behind the front";
  const bool is_out_of_reach = value_at(advice, "target_out_of_reach") == true;
  const std::string goal =
      target.is_null() || is_out_of_reach
          ? "within a point of the ceiling of " + ceiling
          : fmt::format("that reaches {}", show_brief(target.get<double>(), Unit::kShare));
  return fmt::format(
      "{}Use {} with {}: a hit rate{} of {}{}, and the smallest cache {}.",
      is_out_of_reach ? show_brief(target.get<double>(), Unit::kShare) + " is out of reach. " : "",
      size, name_of(advice), sweeps_front(data) ? " there" : "",
      show(value_at(advice, goal_rate(data)), Unit::kShare),
      takes_time(data)
          ? " with " + latency_text(value_at(advice, "latency"), value_at(advice, "failed"))
          : "",
      goal);
}

// Those of `fields` that some item has, less latencies that are all 0 because nothing takes time.
std::vector<Field> shown(const Json& data, const Json& items, std::vector<Field> fields) {
  std::erase_if(fields, [&](const Field& field) {
    return field.key.starts_with("latency.") && !takes_time(data);
  });
  return fields_in(items, std::move(fields));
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

void add_variants(Report& report) {
  const Json& variants = value_at(report.data(), "variants");
  report.add(Table("Each setting, with unlimited room", variants,
                   shown(report.data(), variants,
                         {"variant", "hit_rate", "latency.mean",
                          recurses(report.data()) ? Field("upstream_queries", "Upstream")
                                                  : Field("upstream_fetches", "Fetches"),
                          "entries", "allocated_bytes", "unused_prefetches", "stale_hits",
                          "stale_bytes", "served_past_ttl_share", "served_changed_share"})));
}

void add_configuration(Report& report, const replay::Profile& profile) {
  const Json& advice = value_at(report.data(), "recommendation");
  if (advice.is_null()) return;
  if (text_at(advice, "policy") != profile.policy) {
    report.add(Note{fmt::format("{} evicts by {}, so this size does not apply to it.", profile.name,
                                profile.policy)});
    return;
  }
  if (!value_at(advice, "modelled_process_bytes").is_null()) {
    report.add(
        Note{fmt::format("Expect the process to hold about {} (modelled), and more where the lines "
                         "round a size up.",
                         show(value_at(advice, "modelled_process_bytes"), Unit::kBytes))});
  }
  report.add(pools_table("Its pools", value_at(advice, "pools")));
  Listing listing{"Configuration", {}};
  for (const Json& line : value_at(advice, "configuration")) {
    listing.lines.push_back(line.get<std::string>());
  }
  report.add(std::move(listing));
}

Note policy_advice_note(const Json& data) {
  const Json& advice = value_at(data, "policy_advice");
  if (advice.is_null()) return {};
  return {fmt::format(
      "{0} needs much less: {6} reached {1} in {2}{3}, {4} of that memory, and may do with less "
      "still. To size it, add --policy {5},{0}.",
      text_at(advice, "policy"), show(value_at(advice, "reached_hit_rate"), Unit::kShare),
      show(value_at(advice, "memory_limit"), Unit::kBytes),
      swept_nodes(data) > 1 ? " on each node" : "",
      show(value_at(advice, "memory_share"), Unit::kShare), text_at(data, "recommendation.policy"),
      number_at(data, "settings.sample") < 1 ? "on the sample it" : "it")};
}

void add_tier_advice(Report& report) {
  const Json& advice = value_at(report.data(), "tier_advice");
  if (advice.is_null()) return;
  const std::string& tier = text_at(advice, "deserves");
  const std::string extra = show(value_at(advice, "extra_bytes"), Unit::kBytes);
  const auto gain = [&](const char* side) {
    return show(value_at(value_at(value_at(advice, "to"), side), "hit_rate_gained"), Unit::kPoints);
  };
  report.add(Headline{
      tier == "neither"
          ? fmt::format(
                "Neither tier deserves more memory for hits: another {} gives {} in front and "
                "{} behind.",
                extra, gain("front"), gain("back"))
          : fmt::format("The {} deserves the memory: another {} gives {} in front and {} behind.",
                        tier, extra, gain("front"), gain("back"))});
  report.add(tiers_table(value_at(advice, "from.tiers")));
  report.add(Table(fmt::format("With another {} at either", extra), value_at(advice, "to"),
                   {"tier", "hit_rate_gained", "upstream_queries_avoided_per_second",
                    "back_lookups_avoided_per_second"}));
}

}  // namespace

void add_curves(Report& report, Charted first) {
  const Json& data = report.data();
  const Json& curves = value_at(data, "curves");
  const Json points = gathered(curves, "points");
  const bool is_modelled = !fields_in(points, {"modelled_cache_bytes"}).empty();
  const bool has_nodes = !fields_in(points, {"duplicated_entries"}).empty();
  const Field memory = is_modelled
                           ? Field("modelled_cache_bytes", has_nodes ? "Each node (modelled)" : "")
                           : Field("allocated_bytes", has_nodes ? "Memory of all nodes" : "Memory");
  report.add(chart_against(memory, first, data));
  const Charted second = first == Charted::kLatency ? Charted::kHitRate : Charted::kLatency;
  if (second == Charted::kHitRate || takes_time(data))
    report.add(chart_against(memory, second, data), Shown::kInDetail);

  const bool has_one_curve = curves.size() == 1;
  std::vector<Field> fields{
      "memory_limit",
      "capacity",
      "hit_rate",
      "front_hit_rate",
      "hit_rate_error",
      "latency.mean",
      {"latency.p90", "p90"},
      recurses(data) ? "upstream_queries_per_second" : "upstream_fetches_per_second",
      memory,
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

void report_sizing(Report& report, const replay::SizingOptions& options,
                   const replay::SizingResult& result, const ModelFlags& flags, Charted charted) {
  put_sizing_data(report, options, result, flags);
  flags.put_settings(report);
  const Json& data = report.data();
  const Json& ceiling = value_at(data, "ceiling");

  report.add(Headline{ceiling_text(data)});
  add_curves(report, charted);
  add_variants(report);
  flags.add_notes(report);
  report.add(fetch_time_note(data));
  add_upstream_note(report);
  add_tier_advice(report);
  report.add(Headline{recommendation_text(data)});
  report.add(policy_advice_note(data));
  if (const replay::Profile* profile =
          options.sweeps_front ? flags.front().profile() : flags.profile())
    add_configuration(report, *profile);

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
                                          "front_hit_rate"})));
}

}  // namespace dnscachesim::cli
