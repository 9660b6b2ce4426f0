// dnsdist's packet cache.
#include <fmt/format.h>

#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile {
namespace {

constexpr SizeModel kResident{.fixed = 246, .name_byte = 2.17, .wire_byte = 0.99};
constexpr SizeModels kSizes{.setting = kResident, .resident = kResident};

Lines lines(const CacheSize& size) {
  return {
      fmt::format(R"(getPool(""):setCache(newPacketCache({})))", whole_shards(size.entries, 20))};
}

constexpr Profile kChecked{
    .name = "dnsdist",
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
              .sizes = kSizes},
    .idle_bytes = 41 * kMib,  // 2 MiB of it are names that its query buffers gather
    .configuration = lines};

}  // namespace

std::vector<Profile> dnsdist() {
  return {kChecked};
}

}  // namespace dnscachesim::replay::profile
