// How `replay` presents its data.
#include "cli/commands/replay/report.h"

#include <fmt/format.h>

#include <cmath>

#include "cli/commands/common/latency_data.h"
#include "cli/commands/common/outcome_data.h"
#include "cli/commands/common/tier_data.h"
#include "cli/commands/replay/disruption.h"

namespace dnscachesim::cli {
namespace {

constexpr size_t kTypesShown = 5;
constexpr double kFloodShare = 0.1;  // a domain with this share of the cache unused is worth a line

// It is the figure that the reader would configure or buy.
std::string memory_text(const Json& data) {
  const Json& memory = value_at(data, "memory");
  const bool has_nodes = count_at(data, "settings.nodes") > 1;
  if (const Json& process = value_at(memory, "peak_process_bytes"); !process.is_null()) {
    return fmt::format("{}{} takes {} at its peak (modelled)", has_nodes ? "the busiest " : "",
                       text_at(data, "resolver.name"), show(process, Unit::kBytes));
  }
  return fmt::format("the {}cache takes {} at its peak, for {}", has_nodes ? "busiest " : "",
                     show(value_at(memory, "peak_allocated_bytes"), Unit::kBytes),
                     entries_text(value_at(memory, "peak_entries")));
}

std::string outcome_text(const Json& data) {
  const Json& tiers = value_at(data, "tiers");
  return fmt::format(
      "Hit rate {} over {}{} {}.", show(value_at(data, "cache.hit_rate"), Unit::kShare),
      counted(value_at(data, "cache.lookups"), "lookup"),
      tiers.empty() ? ";"
                    : fmt::format(", of which the front answers {}; behind it,",
                                  show(value_at(tiers.front(), "hit_rate"), Unit::kShare)),
      memory_text(data));
}

// Such as `288 TB over 250G entries`.
std::string fleet_text(const Json& data, const Json& bytes) {
  return fmt::format("{} over {} entries", show(std::abs(bytes.get<double>()), Unit::kDecimalBytes),
                     show_brief(number_at(data, "projection.fleet_entries"), Unit::kCount));
}

std::string savings_text(const Json& data) {
  const double saved = number_at(data, "savings.bytes_per_entry");
  const Json& fleet_bytes = value_at(data, "savings.fleet_bytes");
  return fmt::format("{} {} {} an entry ({}) against {}{}.", text_at(data, "settings.layout"),
                     saved < 0 ? "costs an extra" : "saves",
                     show(std::abs(saved), Unit::kEntryBytes),
                     show(std::abs(number_at(data, "savings.share")), Unit::kShare),
                     text_at(data, "settings.against"),
                     fleet_bytes.is_null() ? "" : ": projected " + fleet_text(data, fleet_bytes));
}

void add_headlines(Report& report) {
  const Json& data = report.data();
  report.add(Headline{outcome_text(data)});
  if (takes_time(data))
    report.add(
        Headline{fmt::format("Clients have {}.", latency_text(value_at(data, "latency"),
                                                              value_at(data, "cache.failed")))});
  if (!value_at(data, "savings.share").is_null()) {
    report.add(Headline{savings_text(data)});
  } else if (const Json& bytes = value_at(data, "projection.fleet_allocated_bytes");
             !bytes.is_null()) {
    report.add(Headline{fmt::format("Projected: {}.", fleet_text(data, bytes))});
  }
}

Facts cache_facts(const Json& data) {
  const Json& cache = value_at(data, "cache");
  Facts facts("Cache", cache, {"lookups", "hits", "fresh_hits", "stale_hits", "misses"});
  if (takes_time(data)) facts.add(cache, "joined");
  facts.add(cache, "rebuilt");
  if (count_at(cache, "failed") > 0) facts.add(cache, "failed");
  facts.add(cache, "upstream_fetches");
  const Json& observed = value_at(data, "upstream.observed_queries_per_second");
  if (value_at(cache, "upstream_queries") != value_at(cache, "upstream_fetches") ||
      !observed.is_null()) {
    facts.add(cache, "upstream_queries",
              show(value_at(cache, "upstream_queries_per_second"), Unit::kPerSecond));
    facts.add(data, "upstream.observed_queries", show(observed, Unit::kPerSecond));
  }
  for (const char* key :
       {"prefetches", "unused_prefetches", "logged_hit_rate", "verified_responses"})
    facts.add(cache, key);
  return facts;
}

Facts hit_rates_by_type(const Json& cache) {
  Facts facts("Hit rate by type", cache, {});
  const auto add = [&](const std::string& label, const Json& count) {
    facts.add(count, {"hit_rate", label}, "of " + show(value_at(count, "lookups"), Unit::kCount));
  };
  for (const auto& [type, count] : value_at(cache, "by_type").items()) {
    if (facts.rows.size() < kTypesShown) add(type, count);
  }
  if (count_at(cache, "negative.lookups") > 0) add("Negative", value_at(cache, "negative"));
  return facts;
}

Facts bytes_per_entry(const Json& memory) {
  Json parts = Json::object();
  for (const auto& [part, bytes] : value_at(memory, "breakdown_per_entry").items()) {
    if (bytes.is_number() && bytes.get<double>() > 0) parts[part] = bytes;
  }
  return Facts::shares("Bytes per entry by part", parts, Unit::kEntryBytes);
}

// Under a real resolver, the layout's figures matter only where layouts are compared.
void add_memory(Report& report) {
  const Json& data = report.data();
  const Json& memory = value_at(data, "memory");
  const bool is_modelled = memory.contains("peak_process_bytes");
  report.add(Facts(count_at(data, "settings.nodes") > 1 ? "Each resolver's memory (modelled)"
                                                        : "The resolver's memory (modelled)",
                   memory,
                   {{"peak_process_bytes", "Process at its peak, to provide"},
                    {"modelled_cache_bytes", "Its caches, at the end"},
                    {"modelled_own_bytes", "What its own statistics would say"}}));
  const bool is_aside = is_modelled && !data.contains("savings") && !data.contains("projection");
  const std::string each = count_at(data, "settings.nodes") > 1 ? " each node" : "";
  const Shown shown = is_aside ? Shown::kInDetail : Shown::kAlways;
  report.add(
      Facts(fmt::format("{} ({}, {})", is_modelled ? "The same entries in our cache" : "Memory",
                        text_at(data, "settings.layout"), text_at(data, "settings.policy")),
            memory,
            {{"peak_allocated_bytes", "Peak, to configure" + each},
             {"peak_resident_bytes", "Resident, to provide" + each},
             {"entries", "Entries at the end"},
             {"payload_bytes", "Their keys and records"},
             "bytes_per_entry"})
          .add(value_at(data, "cache"), "stale_bytes"),
      shown);
  report.add(bytes_per_entry(memory), shown);
}

void add_ranking(Report& report, const std::string& key, std::string_view title) {
  const Json& ranking = value_at(report.data(), "by_" + key);
  if (value_at(ranking, "most_missed").empty()) return;
  Table table(fmt::format("The most misses, by {}{}", title,
                          value_at(ranking, "exact") == true ? "" : " (at least so many)"),
              value_at(ranking, "most_missed"),
              {key, "lookups", "hit_rate", "misses", "share_of_misses"});
  if (count_at(ranking, "others.lookups") > 0)
    table.add_row(value_at(ranking, "others")).cells.front() = "all others";
  report.add(std::move(table), Shown::kInDetail);
}

void add_what_if(Report& report) {
  const Json& data = report.data();
  const Json& what_if = value_at(data, "what_if");
  if (what_if.is_null()) return;
  const bool splits_by_subnet = value_at(data, "what_if.against_ecs_off") == true;
  Facts gain(
      splits_by_subnet ? "Gain over a cache with no ECS and no what-if" : "Gain over no what-if",
      what_if, {"hit_rate_gained", "hits_gained", {"without.hit_rate", "Hit rate without"}});
  if (takes_time(data))
    gain.add(data, "latency.mean",
             "from " + show(value_at(what_if, "without.latency.mean"), Unit::kSeconds));
  report.add(gain);
  Facts cost("Cost", what_if, {"extra_upstream_fetches"});
  if (value_at(what_if, "extra_upstream_queries") != value_at(what_if, "extra_upstream_fetches"))
    cost.add(what_if, "extra_upstream_queries");
  cost.add(what_if, "extra_peak_bytes").add(what_if, "entries_ratio");
  for (const char* key : {"served_past_ttl_share", "served_changed_share"}) {
    const Json& without = value_at(value_at(what_if, "without"), key);
    if (!without.is_null())
      cost.add(value_at(data, "cache"), key, "from " + show(without, Unit::kShare));
  }
  report.add(cost);
}

void add_never_reused(Report& report) {
  const Json& unused = value_at(report.data(), "never_reused");
  const Json& domains = value_at(unused, "domains");
  if (domains.empty()) return;
  const Json& worst = domains.front();
  const char* about = value_at(unused, "estimated") == true ? "about " : "";
  if (number_at(worst, "share") >= kFloodShare) {
    report.add(Note{
        fmt::format("{} of the entries were never reused; those under {} are {}{} of the cache.",
                    show(value_at(unused, "share"), Unit::kShare), text_at(worst, "domain"), about,
                    show(value_at(worst, "share"), Unit::kShare))});
  }
  report.add(Table(fmt::format("Entries never reused, by registered domain{}",
                               *about != '\0' ? " (estimated)" : ""),
                   value_at(unused, "domains"),
                   {"domain", "entries", {"share", "Of the cache"}, "allocated_bytes"}),
             Shown::kInDetail);
}

}  // namespace

void report_replay(Report& report, const replay::ReplayOptions& options,
                   const replay::ReplayResult& result, const ModelFlags& flags,
                   const StatsFlag& stats, std::optional<uint64_t> fleet_entries) {
  put_replay_data(report, options, result, flags, fleet_entries);
  flags.put_settings(report);
  add_headlines(report);
  add_disruption_headline(report);
  stats.compare(report, result.outcome, options.model);

  const Json& data = report.data();
  const Json& cache = value_at(data, "cache");
  const Json& memory = value_at(data, "memory");
  report.add(cache_facts(data));
  if (takes_time(data)) {
    report.add(Facts("Latency", data,
                     {{"latency.mean", "Mean"},
                      {"latency.p50", "p50"},
                      {"latency.p90", "p90"},
                      {"latency.p99", "p99"}}));
  }
  report.add(Facts::shares("Misses by cause", value_at(cache, "miss_causes"), Unit::kCount));
  add_memory(report);
  report.add(hit_rates_by_type(cache));
  report.add(pools_table("Pools", value_at(data, "pools")));
  report.add(tiers_table(value_at(data, "tiers")));
  add_disruption_details(report);
  report.add(Facts("Nodes", value_at(data, "nodes"), {"duplicated_entries", "load_skew"}));
  add_what_if(report);
  report.add(Table("How far the hit rate moves with the assumed TTL",
                   value_at(data, "by_assumed_ttl"), {"assumed_ttl", "hit_rate"}));
  flags.add_notes(report);
  report.add(fetch_time_note(data));
  add_upstream_note(report);
  add_never_reused(report);
  add_ranking(report, "domain", "registered domain");
  add_ranking(report, "client", "client");
  report.add(Table("Each node", value_at(data, "nodes.each"),
                   {"node", "lookups", "hit_rate", "entries", "allocated_bytes"}),
             Shown::kInDetail);

  add_timeline_charts(report, value_at(data, "timeline"), Shown::kInDetail);
  report.add(BarChart("Misses by cause", "misses", value_at(cache, "miss_causes")), Shown::kInHtml);
  report.add(lifetimes_chart(value_at(data, "lifetimes")), Shown::kInHtml);
  report.add(
      BarChart("Bytes per entry by part", "bytes_per_entry")
          .add_bar(text_at(data, "settings.layout"), value_at(memory, "breakdown_per_entry")),
      Shown::kInHtml);
}

}  // namespace dnscachesim::cli
