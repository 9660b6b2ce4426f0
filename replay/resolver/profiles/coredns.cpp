// CoreDNS's cache plugin.
#include <fmt/format.h>

#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile {
namespace {

// With the garbage that Go's collector lets gather.
constexpr SizeModel kResident{
    .fixed = 542, .name_byte = 1.15, .all = {.record = 187, .data_byte = 2.51}};
constexpr SizeModels kSizes{.setting = kResident, .resident = kResident};

// CoreDNS raises a smaller pool to 1,024 entries.
Lines lines(const CacheSize& size) {
  const uint64_t entries = std::max<uint64_t>(1024, whole_shards(size.entries, 256));
  return {"cache {", fmt::format("  success {}", entries), fmt::format("  denial {}", entries),
          "}"};
}

constexpr Profile kChecked{
    .name = "coredns",
    .since = "1.0",
    .checked_version = "1.8.4",
    .counter = "coredns_cache_hits_total / coredns_dns_requests_total",
    .policy = "random",
    .model = {.has_negative_pool = true,
              .joins_fetches = false,
              .key = {.checking_disabled = Cd::kIgnored, .ecs = {Ecs::kOff}},
              .expiry = Expiry::kFromInstant,
              .ttl = {.min = 5, .max = 3600, .min_negative = 5, .max_negative = 1800},
              .sizes = kSizes},
    .idle_bytes = 39 * kMib,
    .configuration = lines};

}  // namespace

std::vector<Profile> coredns() {
  return {kChecked, later(kChecked, "1.10.1", [](Profile& row) { row.model.key.dnssec_ok = true; }),
          later(kChecked, "1.11.3", [](Profile& row) {
            row.model.key.dnssec_ok = true;
            row.model.key.checking_disabled = Cd::kSplits;
          })};
}

}  // namespace dnscachesim::replay::profile
