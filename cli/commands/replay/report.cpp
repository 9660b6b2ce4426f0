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

std::string outcome_text(const Value& data) {
  const auto& tiers = data.at("tiers").members();
  const Value& each = data.at("memory.bytes_per_entry");
  return fmt::format("Hit rate {} over {}{} {}{}.", show(data.at("cache.hit_rate"), Unit::kShare),
                     counted(data.at("cache.lookups"), "lookup"),
                     tiers.empty()
                         ? ";"
                         : fmt::format(", of which the front answers {}; behind it are",
                                       show(tiers.front().value.at("hit_rate"), Unit::kShare)),
                     entries_text(data.at("memory.entries")),
                     each.is_null() ? "" : " at " + show(each, Unit::kEntryBytes) + " each");
}

// Such as `288 TB over 250G entries`.
std::string fleet_text(const Value& data, const Value& bytes) {
  return fmt::format("{} over {} entries", show(std::abs(bytes.number()), Unit::kDecimalBytes),
                     show_brief(data.at("projection.fleet_entries").number(), Unit::kCount));
}

std::string savings_text(const Value& data) {
  const double saved = data.at("savings.bytes_per_entry").number();
  const Value& fleet_bytes = data.at("savings.fleet_bytes");
  return fmt::format("{} {} {} an entry ({}) against {}{}.", data.at("settings.layout").text(),
                     saved < 0 ? "costs an extra" : "saves",
                     show(std::abs(saved), Unit::kEntryBytes),
                     show(std::abs(data.at("savings.share").number()), Unit::kShare),
                     data.at("settings.against").text(),
                     fleet_bytes.is_null() ? "" : ": projected " + fleet_text(data, fleet_bytes));
}

void add_headlines(Report& report) {
  const Value& data = report.data();
  report.add(Headline{outcome_text(data)});
  if (takes_time(data))
    report.add(Headline{fmt::format("Clients have {}.",
                                    latency_text(data.at("latency"), data.at("cache.failed")))});
  if (!data.at("savings.share").is_null()) {
    report.add(Headline{savings_text(data)});
  } else if (const Value& bytes = data.at("projection.fleet_allocated_bytes"); !bytes.is_null()) {
    report.add(Headline{fmt::format("Projected: {}.", fleet_text(data, bytes))});
  }
}

Facts cache_facts(const Value& data) {
  const Value& cache = data.at("cache");
  Facts facts("Cache", cache, {"lookups", "hits", "fresh_hits", "stale_hits", "misses"});
  if (takes_time(data)) facts.add(cache, "joined");
  facts.add(cache, "rebuilt");
  if (cache.at("failed").count() > 0) facts.add(cache, "failed");
  facts.add(cache, "upstream_fetches");
  const Value& observed = data.at("upstream.observed_queries_per_second");
  if (cache.at("upstream_queries") != cache.at("upstream_fetches") || !observed.is_null()) {
    facts.add(cache, "upstream_queries",
              show(cache.at("upstream_queries_per_second"), Unit::kPerSecond));
    facts.add(data, "upstream.observed_queries", show(observed, Unit::kPerSecond));
  }
  for (const char* key :
       {"prefetches", "unused_prefetches", "logged_hit_rate", "verified_responses"})
    facts.add(cache, key);
  return facts;
}

Facts hit_rates_by_type(const Value& cache) {
  Facts facts("Hit rate by type", cache, {});
  const auto add = [&](const std::string& label, const Value& count) {
    facts.add(count, {"hit_rate", label}, "of " + show(count.at("lookups"), Unit::kCount));
  };
  for (const auto& [type, count] : cache.at("by_type").members()) {
    if (facts.rows.size() < kTypesShown) add(type, count);
  }
  if (cache.at("negative.lookups").count() > 0) add("Negative", cache.at("negative"));
  return facts;
}

Facts bytes_per_entry(const Value& memory) {
  Value parts = Value::object();
  for (const auto& [part, bytes] : memory.at("breakdown_per_entry").members()) {
    if (bytes.is_number() && bytes.number() > 0) parts[part] = bytes;
  }
  return Facts::shares("Bytes per entry by part", parts, Unit::kEntryBytes);
}

void add_what_if(Report& report) {
  const Value& data = report.data();
  const Value& what_if = data.at("what_if");
  if (what_if.is_null()) return;
  const bool splits_by_subnet = data.at("what_if.against_ecs_off").is_true();
  Facts gain(
      splits_by_subnet ? "Gain over a cache with no ECS and no what-if" : "Gain over no what-if",
      what_if, {"hit_rate_gained", "hits_gained", {"without.hit_rate", "Hit rate without"}});
  if (takes_time(data))
    gain.add(data, "latency.mean",
             "from " + show(what_if.at("without.latency.mean"), Unit::kSeconds));
  report.add(gain);
  Facts cost("Cost", what_if, {"extra_upstream_fetches"});
  if (what_if.at("extra_upstream_queries") != what_if.at("extra_upstream_fetches"))
    cost.add(what_if, "extra_upstream_queries");
  cost.add(what_if, "extra_bytes").add(what_if, "entries_ratio");
  for (const char* key : {"served_past_ttl_share", "served_changed_share"}) {
    const Value& without = what_if.at("without").at(key);
    if (!without.is_null()) cost.add(data.at("cache"), key, "from " + show(without, Unit::kShare));
  }
  report.add(cost);
}

void add_never_reused(Report& report) {
  const Value& unused = report.data().at("never_reused");
  const auto& domains = unused.at("domains").members();
  if (domains.empty()) return;
  const Value& worst = domains.front().value;
  const char* about = unused.at("estimated").is_true() ? "about " : "";
  if (worst.at("share").number() >= kFloodShare) {
    report.add(Note{
        fmt::format("{} of the entries were never reused; those under {} are {}{} of the cache.",
                    show(unused.at("share"), Unit::kShare), worst.at("domain").text(), about,
                    show(worst.at("share"), Unit::kShare))});
  }
  report.add(Table(fmt::format("Entries never reused, by registered domain{}",
                               *about != '\0' ? " (estimated)" : ""),
                   unused.at("domains"),
                   {"domain", "entries", {"share", "Of the cache"}, "allocated_bytes"}),
             Shown::kInDetail);
}

}  // namespace

void report_replay(Report& report, const replay::ReplayOptions& options,
                   const replay::ReplayResult& result, const ModelFlags& flags,
                   std::optional<uint64_t> fleet_entries) {
  put_replay_data(report, options, result, flags, fleet_entries);
  flags.put_settings(report);
  const Value& data = report.data();
  const Value& cache = data.at("cache");
  const Value& memory = data.at("memory");

  add_headlines(report);
  add_disruption_headline(report);
  report.add(cache_facts(data));
  if (takes_time(data)) {
    report.add(Facts("Latency", data,
                     {{"latency.mean", "Mean"},
                      {"latency.p50", "p50"},
                      {"latency.p90", "p90"},
                      {"latency.p99", "p99"}}));
  }
  report.add(Facts::shares("Misses by cause", cache.at("miss_causes"), Unit::kCount));
  report.add(
      Facts(fmt::format("Memory ({}, {})", data.at("settings.layout").text(),
                        data.at("settings.policy").text()),
            memory,
            {"entries", "payload_bytes", "allocated_bytes", "resident_bytes", "bytes_per_entry"})
          .add(cache, "stale_bytes"));
  report.add(bytes_per_entry(memory));
  report.add(hit_rates_by_type(cache));
  report.add(Facts(options.model.nodes > 1 ? "Each resolver's memory (modelled)"
                                           : "The resolver's memory (modelled)",
                   memory,
                   {"modelled_own_bytes", "modelled_cache_bytes", "modelled_process_bytes"}));
  report.add(pools_table("Pools", data.at("pools")));
  report.add(tiers_table(data.at("tiers")));
  add_disruption_details(report);
  report.add(Facts("Nodes", data.at("nodes"), {"duplicated_entries", "load_skew"}));
  add_what_if(report);
  report.add(Table("How far the hit rate moves with the assumed TTL", data.at("by_assumed_ttl"),
                   {"assumed_ttl", "hit_rate"}));
  flags.add_notes(report);
  report.add(fetch_time_note(data));
  add_upstream_note(report);
  add_never_reused(report);
  report.add(Table("Each node", data.at("nodes.each"),
                   {"node", "lookups", "hit_rate", "entries", "allocated_bytes"}),
             Shown::kInDetail);

  add_timeline_charts(report, data.at("timeline"), Shown::kInDetail);
  report.add(BarChart("Misses by cause", "misses", cache.at("miss_causes")), Shown::kInHtml);
  report.add(lifetimes_chart(data.at("lifetimes")), Shown::kInHtml);
  report.add(BarChart("Bytes per entry by part", "bytes_per_entry")
                 .add_bar(data.at("settings.layout").text(), memory.at("breakdown_per_entry")),
             Shown::kInHtml);
}

}  // namespace dnscachesim::cli
