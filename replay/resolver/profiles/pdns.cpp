// PowerDNS Recursor.
#include <fmt/format.h>

#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile {
namespace {

// The record cache, and one packet for each name that was asked for.
constexpr SizeModel kResident{.fixed = 348,
                              .name_byte = 2.29,
                              .asked = 273,
                              .wire_byte = 3.37,
                              .all = {.record = 63, .signature = 91}};
constexpr SizeModels kSizes{.setting = kResident,
                            .reported = {.name_byte = 0.99,
                                         .asked = 186,
                                         .wire_byte = 0.74,
                                         .all = {.record = 18.3},
                                         .own = {.rrset = 275, .data_byte = 0.28}},
                            .resident = kResident};

uint64_t pdns_entries(const CacheSize& size) {
  return whole_shards(size.entries, 1024);
}

Lines lines(const CacheSize& size) {
  return {fmt::format("max-cache-entries={}", pdns_entries(size)),
          fmt::format("max-packetcache-entries={}", pdns_entries(size))};
}

Lines yaml_lines(const CacheSize& size) {
  const std::string limit = fmt::format("  max_entries: {}", pdns_entries(size));
  return {"recordcache:", limit, "packetcache:", limit};
}

constexpr Profile kChecked{.name = "pdns",
                           .since = "4.0",
                           .checked_version = "4.8.8",
                           .counter = "(packetcache-hits + cache-hits) / questions",
                           .model = {.storage = Storage::kRrsets,
                                     .nxdomain_covers_types = true,
                                     .key = {Cd::kIgnored},
                                     .ttl = {.min = 1, .servfail = 60},
                                     .prefetches_negative = false,
                                     .sweep_interval = 60,
                                     .sizes = kSizes},
                           .idle_bytes = 29 * kMib,
                           .configuration = lines};

}  // namespace

std::vector<Profile> pdns() {
  return {kChecked, later(kChecked, "5.2", [](Profile& row) { row.configuration = yaml_lines; })};
}

}  // namespace dnscachesim::replay::profile
