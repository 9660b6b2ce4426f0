// BIND 9.
#include <fmt/format.h>

#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile {
namespace {

constexpr SizeModel kReported{.fixed = 253,
                              .name_byte = 0.31,
                              .all = {.record = 4.2, .data_byte = 1.06},
                              .own = {.signature = 162},
                              .negative = 43};
constexpr SizeModels kSizes{
    // An insert grows ever likelier to evict between 3/4 and 7/8 of max-cache-size.
    .setting = filling_only(13.0 / 16, kReported),
    .reported = kReported,
    .resident = {.fixed = 269,
                 .name_byte = 0.37,
                 .all = {.record = 4, .data_byte = 1.22},
                 .own = {.signature = 173},
                 .negative = 50}};

// BIND raises a smaller size to 2 MiB.
Lines lines(const CacheSize& size) {
  return {fmt::format("max-cache-size {};", with_suffix(std::max(size.bytes.setting, 2 * kMib)))};
}

constexpr Profile kChecked{.name = "bind",
                           .since = "9.0",
                           .checked_version = "9.18.49",
                           .counter = "1 - QryRecursion / (Requestv4 + Requestv6)",
                           .memory_setting = "max-cache-size",
                           .model = {.storage = Storage::kRrsets,
                                     .nxdomain_covers_types = true,
                                     .key = {.checking_disabled = Cd::kIgnored, .ecs = {Ecs::kOff}},
                                     .ttl = {.max = 604800, .max_negative = 10800, .servfail = 1},
                                     .prefetch = {.seconds = 2, .min_lifetime = 9},
                                     .prefetches_negative = false,
                                     .touch_interval = 600,
                                     .sweep_interval = 300,
                                     .sizes = kSizes},
                           .idle_bytes = 37 * kMib,
                           .configuration = lines};

}  // namespace

std::vector<Profile> bind() {
  return {kChecked};
}

}  // namespace dnscachesim::replay::profile
