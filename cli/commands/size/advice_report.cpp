#include "cli/commands/size/advice_report.h"

#include <fmt/format.h>

#include "cli/commands/common/latency_data.h"
#include "cli/commands/common/outcome_data.h"
#include "cli/commands/common/tier_data.h"
#include "cli/commands/size/phrases.h"
#include "cli/commands/size/verdict_report.h"

namespace dnscachesim::cli {
namespace {

uint32_t swept_nodes(const Json& data, const replay::Variant& variant) {
  return sweeps_front(data) ? variant.model.front->nodes : variant.model.nodes;
}

std::string place_text(const Json& data, const replay::Variant& variant) {
  const std::string nodes = swept_nodes(data, variant) > 1 ? " on each node" : "";
  if (!variant.model.front) return nodes;
  return nodes + (sweeps_front(data) ? " in front" : " behind the front");
}

std::string service_text(const Json& data, const Json& point) {
  return fmt::format("a hit rate{} of {}{}", sweeps_front(data) ? " there" : "",
                     show(value_at(point, goal_rate(data)), Unit::kShare),
                     takes_time(data) ? " with " + latency_text(value_at(point, "latency"),
                                                                value_at(point, "failed"))
                                      : "");
}

std::string ceiling_text(const Json& data) {
  return show(value_at(value_at(data, "ceiling"), goal_rate(data)), Unit::kShare);
}

// To follow `a cache that`.
std::string goal_text(const Json& data) {
  const Json& target = value_at(data, "settings.target_hit_rate");
  return target.is_null() || value_at(data, "recommendation.target_out_of_reach") == true
             ? "comes within a point of the ceiling of " + ceiling_text(data)
             : "reaches " + show_brief(target.get<double>(), Unit::kShare);
}

std::string smallest_text(const Json& data, const replay::Variant& variant) {
  const Json& advice = value_at(data, "recommendation");
  const Json& limit = value_at(advice, "memory_limit");
  const std::string entries =
      entries_text(value_at(advice, limit.is_null() ? "capacity" : "peak_entries"));
  const std::string size =
      limit.is_null() ? fmt::format("{} ({})", entries,
                                    show(value_at(advice, "peak_allocated_bytes"), Unit::kBytes))
                      : fmt::format("{} ({})", show(limit, Unit::kBytes), entries);
  return fmt::format("Use {}{} with {}: {}, and the smallest cache that {}.", size,
                     place_text(data, variant), name_of(advice), service_text(data, advice),
                     goal_text(data));
}

std::string configured_text(const Json& data, const replay::Variant& variant) {
  const Json& configured = value_at(data, "recommendation.configured");
  return fmt::format(
      "Give {} {} of memory{} and the lines below{}: {}. That is {}.", variant.profile->name,
      show(value_at(configured, "full_process_bytes"), Unit::kBytes), place_text(data, variant),
      variant.label.empty() ? "" : ", for " + variant.label, service_text(data, configured),
      value_at(data, "process_memory.largest").is_null() ||
              value_at(data, "process_memory.reaches_goal") == true
          ? "about the least that " + goal_text(data)
          : "the most that fits, and short of the ceiling of " + ceiling_text(data));
}

std::string recommendation_text(const Json& data, const replay::Variant& variant) {
  const Json& advice = value_at(data, "recommendation");
  if (advice.is_null()) return "No size was settled on.";
  if (count_at(data, "ceiling.hits") == 0) return "No cache of any size has a hit on this traffic.";
  const std::string out_of_reach =
      value_at(advice, "target_out_of_reach") == true
          ? show_brief(number_at(data, "settings.target_hit_rate"), Unit::kShare) +
                " is out of reach. "
          : "";
  return out_of_reach + (advice.contains("configured") ? configured_text(data, variant)
                                                       : smallest_text(data, variant));
}

Field size_field(const Json& growth) {
  return value_at(growth, "needs").front().contains("capacity")
             ? Field("capacity", "Entries")
             : Field("memory_limit", "Size setting");
}

// At the end of the input, and at about a half, a quarter and an eighth of it.
Facts needs_so_far(const Json& growth) {
  const Json& needs = value_at(growth, "needs");
  const Field size = size_field(growth);
  Facts facts(size.label + " needed, after", {}, {});
  double until = HUGE_VAL;
  for (auto need = needs.rbegin(); need != needs.rend() && facts.rows.size() < 4; ++need) {
    const double second = number_at(*need, "second");
    if (second > until) continue;
    facts.rows.insert(facts.rows.begin(),
                      {show(second, Unit::kSeconds), value_at(*need, size.key), size.unit});
    until = second / 2;
  }
  return facts;
}

}  // namespace

void add_opening(Report& report, const replay::Variant& first) {
  const Json& data = report.data();
  const Json& advice = value_at(data, "recommendation");
  if (data.contains("verdict")) {
    add_verdict(report);
  } else {
    report.add(Headline{recommendation_text(data, first)});
    report.add(listing_of("Configuration", value_at(advice, "configuration")));
  }
  if (advice.contains("configured")) {
    report.add(Note{fmt::format(
        "The memory to provide is that of the whole process once its caches are full, as modelled; "
        "{} of it is the idle process.",
        show(first.profile->idle_bytes, Unit::kBytes))});
    report.add(
        pools_table("The pools on this input",
                    value_at(data, data.contains("verdict") ? "verdict.advised.pools"
                                                            : "recommendation.configured.pools")),
        Shown::kInDetail);
  } else if (first.profile != nullptr && !advice.is_null() &&
             text_at(advice, "policy") != first.profile->policy) {
    report.add(Note{fmt::format("{} evicts by {}, so this size does not apply to it.",
                                first.profile->name, first.profile->policy)});
  }
}

void add_process_memory(Report& report) {
  const Json& data = report.data();
  const Json& memory = value_at(data, "process_memory");
  if (memory.is_null()) return;
  const std::string limit = show(value_at(memory, "limit_bytes"), Unit::kBytes);
  const Json& largest = value_at(memory, "largest");
  if (largest.is_null()) {
    report.add(Headline{fmt::format("Not even the least sizes fit in a process of {}.", limit)});
    return;
  }
  if (value_at(memory, "reaches_goal") == true)
    report.add(
        Headline{fmt::format("A process of {} has room for all that this input needs.", limit)});
  report.add(provision_facts(fmt::format("The most that fits in {}, with a tenth to spare", limit),
                             largest, data));
}

void add_growth(Report& report) {
  const Json& data = report.data();
  const Json& growth = value_at(data, "growth");
  if (growth.is_null()) return;
  const Field size = size_field(growth);
  const auto range = [&](const Field& field) {
    const std::string low = show(value_at(growth, "low." + field.key), field.unit);
    const std::string high = show(value_at(growth, "high." + field.key), field.unit);
    return low == high ? "still " + low : fmt::format("{} to {}", low, high);
  };
  if (growth.contains("low")) {
    const bool is_configured = value_at(growth, "low").contains("sizes");
    report.add(Headline{
        fmt::format("The need was still growing when the input ended. Projected for {}: {}.",
                    horizon_text(data),
                    is_configured ? range("full_process_bytes") + " of memory"
                                  : range(size) + (size.unit == Unit::kCount ? " entries" : ""))});
  }
  const Shown shown = value_at(growth, "settled") == true ? Shown::kInDetail : Shown::kAlways;
  report.add(needs_so_far(growth), shown);
  for (const std::string end : {"low", "high"})
    report.add(provision_facts(fmt::format("Projected, {} end", end), value_at(growth, end), data));
}

void add_growth_chart(Report& report) {
  const Json& growth = value_at(report.data(), "growth");
  if (growth.is_null()) return;
  report.add(LineChart("The size needed, as the input goes on", "second", size_field(growth))
                 .add_series("needed", value_at(growth, "needs")),
             Shown::kInHtml);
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

void add_policy_advice(Report& report) {
  const Json& data = report.data();
  const Json& advice = value_at(data, "policy_advice");
  if (advice.is_null()) return;
  report.add(Note{fmt::format(
      "{0} needs much less: {6} reached {1} in {2}{3}, {4} of that memory, and may do with less "
      "still. To size it, add --policy {5},{0}.",
      text_at(advice, "policy"), show(value_at(advice, "reached_hit_rate"), Unit::kShare),
      show(value_at(advice, "memory_limit"), Unit::kBytes),
      count_at(data, "settings.nodes") > 1 ? " on each node" : "",
      show(value_at(advice, "memory_share"), Unit::kShare), text_at(data, "recommendation.policy"),
      number_at(data, "settings.sample") < 1 ? "on the sample it" : "it")});
}

}  // namespace dnscachesim::cli
