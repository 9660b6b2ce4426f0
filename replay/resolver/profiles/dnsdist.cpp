// dnsdist's packet cache.
#include <fmt/format.h>

#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile {
namespace {

constexpr SizeModel kResident{.fixed = 246, .name_byte = 2.17, .wire_byte = 0.99};
constexpr SizeModels kSizes{.setting = kResident, .resident = kResident};

constexpr uint64_t kShards = 20;

Lines lines(const CacheSize& size) {
  return {fmt::format(R"(getPool(""):setCache(newPacketCache({})))",
                      whole_shards(size.whole.entries, kShards))};
}

Lines yaml_lines(const CacheSize& size) {
  return {"packet_caches:",
          R"(  - name: "cache")",
          fmt::format("    size: {}", whole_shards(size.whole.entries, kShards)),
          "pools:",
          R"(  - name: "")",
          R"(    packet_cache: "cache")"};
}

std::vector<Setting> settings() {
  return {
      {"newPacketCache", "size", Form::kCount,
       [](Model& model, Values to) { model.size = in_entries(to[0] / kShards * kShards); }},
      {"minTTL", "min_ttl", Form::kSeconds, set_both_min_ttls},
      {"maxTTL", "max_ttl", Form::kSeconds, set_ttl<&TtlLimits::max>},
      {"maxNegativeTTL", "max_negative_ttl", Form::kSeconds, set_ttl<&TtlLimits::max_negative>},
      {"temporaryFailureTTL", "temporary_failure_ttl", Form::kSeconds,
       set_ttl<&TtlLimits::servfail>},
      {"setCacheCleaningDelay", "cache_cleaning_delay", Form::kSeconds,
       [](Model& model, Values to) { model.sweep_interval = to[0]; }},
  };
}

}  // namespace

std::vector<Profile> dnsdist() {
  std::vector<Profile> rows{
      {.name = "dnsdist",
       .since = "1.0",
       .checked_version = "1.7.3",
       .counter = "cache-hits / (cache-hits + cache-misses)",
       .policy = "refuse",
       .model = {.renews_when_full = false,
                 .joins_fetches = false,
                 .key = {.dnssec_ok = true, .whole_packet = true, .ecs = {Ecs::kSource}},
                 .ttl = {.servfail = 60},
                 .min_ttl_rejects = true,
                 .sweep_interval = 60,
                 .main_pool = {"packets"},
                 .sizes = kSizes,
                 .retries = {.timeout = 2s, .deadline = 2s}},
       .idle_bytes = 41 * kMib,  // 2 MiB of it are names that its query buffers gather
       .configuration = lines,
       .settings = settings(),
       .only_forwards = true}};
  add_later(rows, "2.0").configuration = yaml_lines;
  return rows;
}

}  // namespace dnscachesim::replay::profile
