// The table of profiles. docs/resolvers.md explains the rules, and docs/accuracy.md checks them.
#include "replay/resolver/profiles/configuration.h"
#include "replay/resolver/profiles/profile.h"
#include "replay/resolver/profiles/size_models.h"

namespace dnscachesim::replay {
namespace {

using Cd = KeyRule::Cd;

constexpr EcsRule kNoEcs{EcsRule::Mode::kOff};
constexpr uint64_t kMib = 1 << 20;

constexpr Profile kUnbound{.name = "unbound",
                           .since = "1.0",
                           .checked_version = "1.17.1",
                           .counter = "(num.cachehits + num.query.subnet_cache) / num.queries",
                           .memory_setting = "msg-cache-size",
                           .model = {.storage = Storage::kMessagesOverRrsets,
                                     .key = {Cd::kSplitsAaaa},
                                     .expiry = Expiry::kLastSecond,
                                     .sizes = size_models::kUnbound},
                           .idle_bytes = 17 * kMib,
                           .configuration = configuration::unbound};

constexpr Profile kBind{.name = "bind",
                        .since = "9.0",
                        .checked_version = "9.18.49",
                        .counter = "1 - QryRecursion / (Requestv4 + Requestv6)",
                        .memory_setting = "max-cache-size",
                        .model = {.storage = Storage::kRrsets,
                                  .nxdomain_covers_types = true,
                                  .key = {Cd::kIgnored},
                                  .ecs = kNoEcs,
                                  .ttl = {.max = 604800, .max_negative = 10800, .servfail = 1},
                                  .prefetch = {.seconds = 2, .min_lifetime = 9},
                                  .prefetches_negative = false,
                                  .touch_interval = 600,
                                  .sweep_interval = 300,
                                  .sizes = size_models::kBind},
                        .idle_bytes = 37 * kMib,
                        .configuration = configuration::bind};

constexpr Profile kPdns{.name = "pdns",
                        .since = "4.0",
                        .checked_version = "4.8.8",
                        .counter = "(packetcache-hits + cache-hits) / questions",
                        .model = {.storage = Storage::kRrsets,
                                  .nxdomain_covers_types = true,
                                  .key = {Cd::kIgnored},
                                  .ttl = {.min = 1, .servfail = 60},
                                  .prefetches_negative = false,
                                  .sweep_interval = 60,
                                  .sizes = size_models::kPdns},
                        .idle_bytes = 29 * kMib,
                        .configuration = configuration::pdns};

// Its collector ignores use, and it stores NXDOMAIN as a packet under the type that was asked for.
constexpr Profile kKnot{
    .name = "knot",
    .since = "5.0",
    .checked_version = "5.6.0",
    .counter = "none; answers that needed no upstream query (answer.cached is higher)",
    .memory_setting = "cache.size",
    .policy = "random",
    .model = {.storage = Storage::kRrsets,
              .key = {Cd::kIgnored},
              .ecs = kNoEcs,
              .expiry = Expiry::kLastSecond,
              .ttl = {.min = 5, .min_negative = 5, .max_negative = 86400, .servfail = 0},
              .sizes = size_models::kKnot},
    .idle_bytes = 12 * kMib,
    .configuration = configuration::knot};

constexpr Profile kDnsdist{
    .name = "dnsdist",
    .since = "1.0",
    .checked_version = "1.7.3",
    .counter = "cache-hits / (cache-hits + cache-misses)",
    .policy = "refuse",
    .model = {.renews_when_full = false,
              .key = {.dnssec_ok = true, .whole_packet = true},
              .ecs = {EcsRule::Mode::kSource},
              .ttl = {.servfail = 60},
              .min_ttl_rejects = true,
              .sweep_interval = 60,
              .sizes = size_models::kDnsdist},
    .idle_bytes = 41 * kMib,  // 2 MiB of it are names that its query buffers gather
    .configuration = configuration::dnsdist};

constexpr Profile kCoreDns{
    .name = "coredns",
    .since = "1.0",
    .checked_version = "1.8.4",
    .counter = "coredns_cache_hits_total / coredns_dns_requests_total",
    .policy = "random",
    .model = {.has_negative_pool = true,
              .key = {Cd::kIgnored},
              .ecs = kNoEcs,
              .expiry = Expiry::kFromInstant,
              .ttl = {.min = 5, .max = 3600, .min_negative = 5, .max_negative = 1800},
              .sizes = size_models::kCoreDns},
    .idle_bytes = 39 * kMib,
    .configuration = configuration::coredns};

constexpr Profile kBigPineapple{.name = "big-pineapple",
                                .since = "2026",
                                .counter = "not published",
                                .policy = "arc",
                                .layout = "wire-records"};

// A later release, known from its source alone.
constexpr Profile later(Profile row, std::string_view since, void (*change)(Profile&)) {
  row.since = since;
  row.checked_version = {};
  change(row);
  return row;
}

constexpr Profile kProfiles[] = {
    kUnbound,
    later(kUnbound, "1.25", [](Profile& row) { row.model.expiry = Expiry::kWholeSeconds; }),
    kBind,
    kPdns,
    later(kPdns, "5.2", [](Profile& row) { row.configuration = configuration::pdns_yaml; }),
    kKnot,
    later(kKnot, "6.0",
          [](Profile& row) {
            row.memory_setting = "cache/size-max";
            row.policy = "lru";
            row.configuration = configuration::knot_yaml;
          }),
    kDnsdist,
    kCoreDns,
    later(kCoreDns, "1.10.1",
          [](Profile& row) {
            row.model.key = {.checking_disabled = Cd::kIgnored, .dnssec_ok = true};
          }),
    later(kCoreDns, "1.11.3", [](Profile& row) { row.model.key = {.dnssec_ok = true}; }),
    kBigPineapple,
};

}  // namespace

std::span<const Profile> profiles() {
  return kProfiles;
}

}  // namespace dnscachesim::replay
