// The table of profiles. docs/resolvers.md gives the source of each rule.
#include <fmt/format.h>

#include "replay/resolver/profile.h"

namespace dnscachesim::replay {
namespace {

using Cd = KeyRule::Cd;
using Lines = std::vector<std::string>;

constexpr EcsRule kNoEcs{EcsRule::Mode::kOff};

uint64_t kib(uint64_t bytes) {
  return (bytes + 1023) / 1024;
}

Profile unbound(std::string_view since, std::string_view checked, Expiry expiry) {
  return {
      .name = "unbound",
      .since = since,
      .checked_version = checked,
      .counter = "num.cachehits / num.queries",
      .memory_setting = "msg-cache-size",
      .model = {.storage = Storage::kMessagesOverRrsets,
                .key = {Cd::kSplitsAaaa},
                .expiry = expiry,
                .sizes =
                    SizeModels{.setting = {.fixed = 237, .name_byte = 1, .all = {.rrset = 24}}}},
      .configuration = [](const CacheSize& size) {
        return Lines{fmt::format("msg-cache-size: {}k", kib(size.bytes.setting))};
      }};
}

}  // namespace

std::span<const Profile> profiles() {
  static const std::vector<Profile> table{
      unbound("1.0", "1.17.1", Expiry::kLastSecond),
      unbound("1.25", "", Expiry::kWholeSeconds),
      {.name = "bind",
       .since = "9.0",
       .checked_version = "9.18.49",
       .counter = "1 - QryRecursion / requests",
       .memory_setting = "max-cache-size",
       .model = {.storage = Storage::kRrsets,
                 .nxdomain_covers_types = true,
                 .key = {Cd::kIgnored},
                 .ecs = kNoEcs,
                 .ttl = {.max = 604800, .max_negative = 10800, .servfail = 1},
                 .prefetch = {.seconds = 2, .min_lifetime = 9}}},
      {.name = "pdns",
       .since = "4.0",
       .checked_version = "4.8.8",
       .counter = "(packetcache-hits + cache-hits) / questions",
       .model = {.storage = Storage::kRrsets,
                 .nxdomain_covers_types = true,
                 .key = {Cd::kIgnored},
                 .ttl = {.min = 1, .servfail = 60}}},
      {.name = "knot",
       .since = "5.0",
       .checked_version = "5.6.0",
       .counter = "answers that needed no upstream query",
       .memory_setting = "cache.size",
       .model = {.storage = Storage::kRrsets,
                 .key = {Cd::kIgnored},
                 .ecs = kNoEcs,
                 .expiry = Expiry::kLastSecond,
                 .ttl = {.min = 5, .min_negative = 5, .max_negative = 86400}}},
      {.name = "dnsdist",
       .since = "1.0",
       .checked_version = "1.7.3",
       .counter = "cache-hits / (cache-hits + cache-misses)",
       .policy = "refuse",
       .model = {.renews_when_full = false,
                 .key = {.dnssec_ok = true, .whole_packet = true},
                 .ecs = {EcsRule::Mode::kSource},
                 .ttl = {.servfail = 60},
                 .sweep_interval = 60}},
      {.name = "coredns",
       .since = "1.0",
       .counter = "coredns_cache_hits_total / requests",
       .policy = "random",
       .model = {.has_negative_pool = true,
                 .key = {Cd::kIgnored},
                 .ecs = kNoEcs,
                 .expiry = Expiry::kFromInstant,
                 .ttl = {.min = 5, .max = 3600, .min_negative = 5, .max_negative = 1800}}},
      {.name = "big-pineapple",
       .since = "2026",
       .counter = "not published",
       .policy = "arc",
       .layout = "wire-records"},
  };
  return table;
}

}  // namespace dnscachesim::replay
