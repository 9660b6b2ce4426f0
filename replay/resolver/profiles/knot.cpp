// Knot Resolver.
#include <fmt/format.h>

#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile {
namespace {

constexpr SizeModel kReported{.fixed = 37,
                              .name_byte = 1.61,
                              .denial_byte = 0.79,
                              .all = {.record = 4.3, .signature = 24},
                              .own = {.data_byte = 1.48},
                              .negative = 76};
constexpr SizeModels kSizes{
    // The collector starts at 80% of cache.size, and frees a tenth of the contents.
    .setting = filling_only(0.76, kReported),
    .reported = kReported,
    .resident = {.fixed = 25,
                 .name_byte = 2.19,
                 .denial_byte = 0.76,
                 .all = {.record = 4.3, .signature = 26},
                 .own = {.data_byte = 1.54},
                 .negative = 89}};

Lines lines(const CacheSize& size) {
  return {fmt::format("cache.size = {} * MB", units_for(size.bytes.setting, kMib))};
}

Lines yaml_lines(const CacheSize& size) {
  return {"cache:", fmt::format("  size-max: {}M", units_for(size.bytes.setting, kMib))};
}

// Its collector ignores use, and it stores NXDOMAIN as a packet under the type that was asked for.
constexpr Profile kChecked{
    .name = "knot",
    .since = "5.0",
    .checked_version = "5.6.0",
    .counter = "none; answers that needed no upstream query (answer.cached is higher)",
    .memory_setting = "cache.size",
    .policy = "random",
    .model = {.storage = Storage::kRrsets,
              .key = {.checking_disabled = Cd::kIgnored, .ecs = {Ecs::kOff}},
              .expiry = Expiry::kLastSecond,
              .ttl = {.min = 5, .min_negative = 5, .max_negative = 86400, .servfail = 0},
              .sizes = kSizes},
    .idle_bytes = 12 * kMib,
    .configuration = lines};

}  // namespace

std::vector<Profile> knot() {
  return {kChecked, later(kChecked, "6.0", [](Profile& row) {
            row.memory_setting = "cache/size-max";
            row.policy = "lru";
            row.configuration = yaml_lines;
          })};
}

}  // namespace dnscachesim::replay::profile
