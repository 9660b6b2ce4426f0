#include "cli/commands/common/tier_data.h"

#include <fmt/format.h>

#include "replay/trace/zones/zone_map.h"

namespace dnscachesim::cli {
namespace {

Json tier_data(const replay::TierOutcome& tier, std::string name, const replay::Profile* profile,
               uint32_t nodes) {
  Json data;
  data["name"] = std::move(name);
  data["nodes"] = nodes;
  data["lookups"] = tier.count.lookups;
  data["hits"] = tier.count.hits;
  data["hit_rate"] = tier.count.rate();
  data["entries"] = tier.entries;
  data["allocated_bytes"] = tier.allocated_bytes;
  data["evictions"] = tier.evictions;
  put_node_memory(data, tier, profile, nodes);
  if (Json pools = pools_data(tier); !pools.is_null()) data["pools"] = std::move(pools);
  return data;
}

}  // namespace

void put_node_memory(Json& into, const replay::TierOutcome& tier, const replay::Profile* profile,
                     uint32_t nodes) {
  into["peak_entries"] = tier.peak_entries();
  into["peak_allocated_bytes"] = tier.peak_allocated_bytes();
  if (profile == nullptr || !profile->model.sizes) return;
  const replay::ModelledBytes& bytes = tier.modelled;
  if (bytes.reported != 0) into["modelled_own_bytes"] = bytes.reported / nodes;
  into["modelled_cache_bytes"] = bytes.resident / nodes;
  into["modelled_process_bytes"] = profile->idle_bytes + bytes.resident / nodes;
  into["peak_cache_bytes"] = tier.peak_resident_bytes();
  into["peak_process_bytes"] = profile->idle_bytes + tier.peak_resident_bytes();
}

Json pools_data(const replay::TierOutcome& tier) {
  Json pools;
  if (tier.pools.size() < 2) return pools;
  for (const replay::PoolOutcome& pool : tier.pools) {
    Json& data = pools.emplace_back();
    data["name"] = pool.room.name;
    if (!pool.capacity.is_unlimited()) {
      const bool is_in_entries = pool.capacity.unit == cache::Capacity::Unit::kEntries;
      data[is_in_entries ? "capacity" : "memory_limit"] = pool.capacity.limit;
    }
    data["entries"] = pool.entries;
    data["peak_entries"] = pool.peak_entries;
    data["evictions"] = pool.evictions;
    data["modelled_pool_bytes"] = pool.modelled.resident;
  }
  return pools;
}

Table pools_table(std::string title, const Json& pools) {
  return {std::move(title), pools,
          fields_in(pools, {{"name", "Pool"},
                            "capacity",
                            "memory_limit",
                            "entries",
                            "evictions",
                            "modelled_pool_bytes"})};
}

Json tiers_data(const replay::Outcome& outcome, const replay::Model& model,
                const ModelFlags& flags) {
  Json tiers;
  if (!model.front) return tiers;
  tiers.push_back(tier_data(outcome.tiers.front(), flags.front().name(), flags.front().profile(),
                            model.front->nodes));
  tiers.push_back(tier_data(outcome.tiers.back(),
                            flags.resolver() ? flags.resolver()->name() : "generic",
                            flags.profile(), model.nodes));
  return tiers;
}

Table tiers_table(const Json& tiers) {
  return {"Tiers, the front first", tiers,
          fields_in(tiers, {{"name", "Tier"},
                            "nodes",
                            "lookups",
                            "hit_rate",
                            "peak_entries",
                            {"peak_allocated_bytes", "Peak of a node"},
                            {"peak_cache_bytes", "In the resolver (modelled)"}})};
}

Json upstream_data(const replay::Outcome& outcome, const replay::Model& model,
                   const replay::TrafficSummary& traffic) {
  Json data = Json::object();
  if (model.recursion) {
    data["zones_from"] = traffic.upstream.referrals > 0 ? "upstream_side" : "clients_side";
    data["assumed_server_lookups"] = outcome.stats.server_lookups;
  }
  if (traffic.upstream.sent() == 0) return data;
  data["observed_queries"] = traffic.upstream.sent();
  data["observed_queries_per_second"] =
      replay::share_of(traffic.upstream.sent(), uint64_t{outcome.counted_seconds} + model.warmup) /
      model.pace.factor;
  return data;
}

void add_upstream_note(Report& report) {
  const Json& upstream = value_at(report.data(), "upstream");
  if (value_at(upstream, "zones_from").is_null()) return;
  const Json& assumed = value_at(upstream, "assumed_server_lookups");
  report.add(Note{fmt::format(
      "Recursion is modelled. {}{}",
      value_at(upstream, "zones_from") == "upstream_side"
          ? "Zone cuts, their TTLs and round trips are learned from the input's upstream side."
          : fmt::format(
                "No client sees it, so zones are assumed at each registered domain and SOA, "
                "and their delegations to last {}.",
                show(replay::ZoneMap::kAssumedDelegationTtl, Unit::kSeconds)),
      assumed.get<uint64_t>() == 0
          ? ""
          : fmt::format(
                " {} of the upstream queries{} are assumed, for name servers' addresses "
                "(--server-lookups).",
                show(assumed, Unit::kCount),
                value_at(report.data(), "ceiling").is_null() ? "" : " of an unlimited cache"))});
}

}  // namespace dnscachesim::cli
