// Knot Resolver.
#include <fmt/format.h>

#include <bit>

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
  return {fmt::format("cache.size = {} * MB", units_for(size.whole.bytes, kMib))};
}

// Just above a power of two, the usage table doubles, and leaves less room than at it.
uint64_t beside_usage_table(cache::Capacity size) {
  if (size.unit != Unit::kWeight) return size.limit;
  return size.limit - std::min(size.limit, 8 * std::bit_ceil(size.limit / 128));  // lib/cache/top.c
}

Lines yaml_lines(const CacheSize& size) {
  uint64_t mebibytes = units_for(size.whole.bytes, kMib);
  while (beside_usage_table(in_bytes(mebibytes * kMib)) <
         beside_usage_table(in_bytes(size.whole.bytes)))
    ++mebibytes;
  return {"cache:", fmt::format("  size-max: {}M", mebibytes)};
}

std::vector<Setting> settings() {
  return {
      {"cache.size", "cache/size-max", Form::kBytes,
       [](Model& model, Values to) { model.size = in_bytes(std::max<uint64_t>(1, to[0])); }},
      {"cache.min_ttl", "cache/ttl-min", Form::kSeconds, set_both_min_ttls},
      {"cache.max_ttl", "cache/ttl-max", Form::kSeconds,
       [](Model& model, Values to) { model.ttl.max = model.ttl.max_negative = to[0]; }},
      {"cache/prefetch/expiring",
       {},
       Form::kSwitch,
       [](Model& model, Values to) {
         model.prefetch = to[0] != 0 ? cache::PrefetchRule{0.01, 5} : cache::PrefetchRule{};
       }},
      {"options/serve-stale", {}, Form::kSwitch, serve_stale_for<86400>},
      {"options/minimize", {}, Form::kSwitch, set_minimisation},
  };
}

}  // namespace

// It stores NXDOMAIN as a packet under the type that was asked for.
std::vector<Profile> knot() {
  std::vector<Profile> rows{
      {.name = "knot",
       .since = "5.0",
       .checked_version = "5.6.0",
       .counter = "none; answers that needed no upstream query (answer.cached is higher)",
       .memory_setting = "cache.size",
       .policy = "expired-first",
       .model = {.storage = Storage::kRrsets,
                 .key = {.checking_disabled = Cd::kIgnored, .ecs = {Ecs::kOff}},
                 .expiry = Expiry::kLastSecond,
                 .ttl = {.min = 5, .min_negative = 5, .max_negative = 86400, .servfail = 0},
                 .stale_ttl = 1,
                 .sizes = kSizes,
                 .recursion = RecursionRules{.step_type = wire::type::kNs,
                                             .reuses_steps = false,
                                             .stops_at_first_answer = true},
                 .retries = {.timeout = 400ms,
                             .longest_timeout = 10s,
                             .tries_per_server = 4,
                             .deadline = 10s,
                             .caches_failure = true,
                             .blocks_for = 1s,
                             .most_losses = 4}},
       .idle_bytes = 12 * kMib,
       .configuration = lines,
       .settings = settings()}};
  Profile& yaml = add_later(rows, "6.0");
  yaml.memory_setting = "cache/size-max";
  yaml.configuration = yaml_lines;
  Profile& counting = add_later(rows, "6.0.17");
  counting.policy = "uses-per-byte";
  counting.model.main_pool.share = beside_usage_table;
  return rows;
}

}  // namespace dnscachesim::replay::profile
