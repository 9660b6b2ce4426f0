// CoreDNS's cache plugin.
#include <fmt/format.h>

#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile {
namespace {

// With the garbage that Go's collector lets gather.
constexpr SizeModel kResident{
    .fixed = 542, .name_byte = 1.15, .all = {.record = 187, .data_byte = 2.51}};
constexpr SizeModels kSizes{.setting = kResident, .resident = kResident};

// CoreDNS rounds a pool down to whole shards, and raises a small one.
constexpr uint64_t kShards = 256;
constexpr uint64_t kLeastEntries = 1024;

Lines lines(const CacheSize& size) {
  const auto entries = [](CacheSize::Need pool) {
    return std::max(kLeastEntries, whole_shards(pool.entries, kShards));
  };
  return {"cache {", fmt::format("  success {}", entries(size.main)),
          fmt::format("  denial {}", entries(size.negative)), "}"};
}

// From `CAPACITY [TTL] [MINTTL]`.
void set_pool(Values to, Room& room, uint32_t& max_ttl, uint32_t& min_ttl) {
  room.own = in_entries(std::max(kLeastEntries, to[0] / kShards * kShards));
  if (to.size() > 1) max_ttl = to[1];
  if (to.size() > 2) min_ttl = to[2];
}

std::vector<Setting> settings() {
  return {
      {"success",
       {},
       Form::kCount,
       [](Model& model, Values to) { set_pool(to, model.main_pool, model.ttl.max, model.ttl.min); },
       3},
      {"denial",
       {},
       Form::kCount,
       [](Model& model, Values to) {
         if (model.negative_pool)
           set_pool(to, *model.negative_pool, model.ttl.max_negative, model.ttl.min_negative);
       },
       3},
      {"servfail", {}, Form::kSeconds, set_ttl<&TtlLimits::servfail>},
      {"serve_stale",
       {},
       Form::kSeconds,
       [](Model& model, Values to) { model.stale_window = to[0]; },
       1,
       "1h",
       "immediate"},
  };
}

}  // namespace

std::vector<Profile> coredns() {
  std::vector<Profile> rows{
      {.name = "coredns",
       .since = "1.0",
       .checked_version = "1.8.4",
       .counter = "coredns_cache_hits_total / coredns_dns_requests_total",
       .policy = "random",
       .model = {.joins_fetches = false,
                 .key = {.checking_disabled = Cd::kIgnored, .ecs = {Ecs::kOff}},
                 .expiry = Expiry::kFromInstant,
                 .ttl = {.min = 5, .max = 3600, .min_negative = 5, .max_negative = 1800},
                 .main_pool = {"success"},
                 .negative_pool = Room{.name = "denial", .is_sized_apart = true},
                 .sizes = kSizes,
                 .retries = {.timeout = 2s, .tries_per_server = 3, .deadline = 6s}},
       .idle_bytes = 39 * kMib,
       .configuration = lines,
       .settings = settings(),
       .only_forwards = true}};
  add_later(rows, "1.10.1").model.key.dnssec_ok = true;
  add_later(rows, "1.11.3").model.key.checking_disabled = Cd::kSplits;
  return rows;
}

}  // namespace dnscachesim::replay::profile
