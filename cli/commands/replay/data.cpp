// The JSON of `replay`.
#include <cmath>

#include "cli/commands/common/latency_data.h"
#include "cli/commands/common/outcome_data.h"
#include "cli/commands/common/tier_data.h"
#include "cli/commands/replay/disruption.h"
#include "cli/commands/replay/report.h"

namespace dnscachesim::cli {
namespace {

using replay::HitCount;
using replay::Outcome;
using replay::share_of;

Json hit_count_data(const HitCount& count) {
  Json data;
  data["lookups"] = count.lookups;
  data["hits"] = count.hits;
  data["hit_rate"] = count.lookups == 0 ? Json() : Json(count.rate());
  return data;
}

Json by_type_data(const Outcome& outcome) {
  std::vector<std::pair<uint16_t, HitCount>> types(outcome.by_type.begin(), outcome.by_type.end());
  std::ranges::stable_sort(types, std::greater(),
                           [](const auto& type) { return type.second.lookups; });
  Json data = Json::object();
  for (const auto& [type, count] : types) data[wire::type_to_text(type)] = hit_count_data(count);
  return data;
}

// Not a number, and so null in the report, for an empty cache.
double per_entry(const cache::MemoryUsage& usage, uint64_t bytes) {
  return usage.entries == 0 ? std::nan("") : usage.per_entry(bytes);
}

void put_memory(Json& memory, const cache::MemoryUsage& usage) {
  memory["entries"] = usage.entries;
  memory["payload_bytes"] = usage.payload_bytes;
  memory["requested_bytes"] = usage.requested_bytes;
  memory["allocated_bytes"] = usage.allocated_bytes;
  memory["resident_bytes"] = usage.resident_bytes;
  memory["bytes_per_entry"] = per_entry(usage, usage.allocated_bytes);
  memory["payload_bytes_per_entry"] = per_entry(usage, usage.payload_bytes);
  memory["resident_bytes_per_entry"] = per_entry(usage, usage.resident_bytes);
  for (const auto& [part, bytes] : usage.breakdown.parts()) {
    memory["breakdown"][part] = bytes;
    memory["breakdown_per_entry"][part] = per_entry(usage, bytes);
  }
}

void put_savings(Json& savings, const cache::MemoryUsage& ours, const cache::MemoryUsage& theirs,
                 std::optional<uint64_t> fleet_entries) {
  const double before = per_entry(theirs, theirs.allocated_bytes);
  const double saved = before - per_entry(ours, ours.allocated_bytes);
  savings["against_bytes_per_entry"] = before;
  savings["bytes_per_entry"] = saved;
  savings["share"] = saved / before;
  savings["fleet_entries"] = fleet_entries;
  savings["fleet_bytes"] =
      fleet_entries ? Json(saved * static_cast<double>(*fleet_entries)) : Json();
}

void put_what_if(Json& what_if, const Outcome& with, const Outcome& without,
                 const replay::Model& model, const replay::Model& reference) {
  const auto gain = [](uint64_t now, uint64_t before) {
    return static_cast<int64_t>(now - before);
  };
  what_if["hits_gained"] = gain(with.stats.all.hits, without.stats.all.hits);
  what_if["hit_rate_gained"] = with.stats.all.rate() - without.stats.all.rate();
  what_if["extra_upstream_fetches"] =
      gain(with.stats.upstream_fetches, without.stats.upstream_fetches);
  what_if["extra_upstream_queries"] =
      gain(with.stats.upstream_queries, without.stats.upstream_queries);
  what_if["extra_bytes"] = gain(with.allocated_bytes, without.allocated_bytes);
  what_if["extra_peak_bytes"] =
      gain(with.tiers.back().peak_allocated_bytes(), without.tiers.back().peak_allocated_bytes());
  what_if["entries_ratio"] = share_of(with.entries, without.entries);
  what_if["against_ecs_off"] = reference.key.ecs.mode != model.key.ecs.mode &&
                               reference.key.ecs.mode == cache::EcsRule::Mode::kOff;
  Json& before = what_if["without"];
  put_stats(before, without, reference);
  before["latency"] = latency_data(without.stats.latency());
  before["entries"] = without.entries;
  before["allocated_bytes"] = without.allocated_bytes;
}

void put_nodes(Json& nodes, const Outcome& outcome) {
  put_node_totals(nodes, outcome);
  for (const replay::NodeOutcome& node : outcome.nodes) {
    const size_t number = nodes["each"].size();
    Json& item = nodes["each"].emplace_back(hit_count_data(node.count));
    item["node"] = number;
    item["entries"] = node.entries;
    item["allocated_bytes"] = node.allocated_bytes;
  }
}

void put_unused(Json& data, const replay::UnusedEntries& unused, uint64_t entries) {
  data["entries"] = unused.entries;
  data["share"] = share_of(unused.entries, entries);
  data["estimated"] = unused.is_estimate;
  Json& domains = data["domains"] = Json::array();
  for (const replay::DomainEntries& domain : unused.domains) {
    Json& item = domains.emplace_back();
    item["domain"] = domain.domain;
    item["entries"] = domain.entries;
    item["share"] = share_of(domain.entries, entries);
    item["allocated_bytes"] = domain.allocated_bytes;
  }
}

Json ranking_data(const replay::CountsByName::Ranking& ranking, const char* key, uint64_t misses) {
  const auto row_data = [&](const HitCount& count) {
    Json data = hit_count_data(count);
    data["misses"] = count.misses();
    data["share_of_misses"] = share_of(count.misses(), misses);
    return data;
  };
  Json data;
  data["exact"] = ranking.is_exact;
  data["most_missed"] = Json::array();
  for (const auto& [name, count] : ranking.rows) {
    Json& row = data["most_missed"].emplace_back(Json{{key, name}});
    row.update(row_data(count));
  }
  data["others"] = row_data(ranking.rest);
  return data;
}

}  // namespace

void put_replay_data(Report& report, const replay::ReplayOptions& options,
                     const replay::ReplayResult& result, const ModelFlags& flags,
                     std::optional<uint64_t> fleet_entries) {
  const Outcome& outcome = result.outcome;
  Json& cache = report["cache"];
  put_stats(cache, outcome, options.model);
  cache["miss_causes"] = miss_causes_data(outcome.stats);
  cache["evictions"] = outcome.evictions;
  cache["by_type"] = by_type_data(outcome);
  cache["negative"] = hit_count_data(outcome.stats.negative);
  if (const uint64_t logged = result.traffic.logged_hits + result.traffic.logged_misses;
      logged > 0) {
    cache["logged_hit_rate"] = share_of(result.traffic.logged_hits, logged);
  }
  if (result.verified_responses) cache["verified_responses"] = *result.verified_responses;
  report["latency"] = latency_data(outcome.stats.latency());
  report["fetch_time"] = fetch_time_data(options.model.fetch_time, result.traffic.timing);
  report["upstream"] = upstream_data(outcome, options.model, result.traffic);

  Json& memory = report["memory"];
  put_memory(memory, result.memory);
  memory["peak_resident_bytes"] = outcome.tiers.back().peak_measured_bytes();
  put_node_memory(memory, outcome.tiers.back(), flags.profile(), options.model.nodes);
  if (Json pools = pools_data(outcome.tiers.back()); !pools.is_null())
    report["pools"] = std::move(pools);
  if (options.model.front) report["tiers"] = tiers_data(outcome, options.model, flags);
  if (result.disruption) report["disruption"] = disruption_data(result, options.model);
  if (result.against) put_savings(report["savings"], result.memory, *result.against, fleet_entries);
  if (fleet_entries) {
    report["projection"]["fleet_entries"] = *fleet_entries;
    report["projection"]["fleet_allocated_bytes"] =
        per_entry(result.memory, result.memory.allocated_bytes) *
        static_cast<double>(*fleet_entries);
  }
  if (result.reference && options.reference)
    put_what_if(report["what_if"], outcome, *result.reference, options.model, *options.reference);
  if (options.model.nodes > 1) put_nodes(report["nodes"], outcome);
  for (const replay::AssumedTtlOutcome& assumed : result.by_assumed_ttl) {
    Json& item = report["by_assumed_ttl"].emplace_back();
    item["assumed_ttl"] = assumed.ttl;
    item["hit_rate"] = assumed.hit_rate;
  }
  put_unused(report["never_reused"], result.unused, result.memory.entries);
  if (const auto& breakdown = result.breakdown) {
    report["by_domain"] = ranking_data(breakdown->domains, "domain", outcome.stats.all.misses());
    report["by_client"] = ranking_data(breakdown->clients, "client", outcome.stats.all.misses());
  }
  report["lifetimes"] = lifetimes_data(result.lifetimes);
  report["waits"] = waits_data(outcome.stats.waits);
  report["timeline"] = timeline_data(outcome);
  report["simulator"]["history_bytes"] = result.history_bytes;
}

}  // namespace dnscachesim::cli
