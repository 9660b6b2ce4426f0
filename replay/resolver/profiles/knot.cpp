// Knot Resolver.
#include <fmt/format.h>

#include <bit>

#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile::knot {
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

constexpr std::string_view kPrefetchName = "cache/prefetch/expiring";
constexpr std::string_view kServeStaleName = "options/serve-stale";
constexpr std::string_view kMinimizeName = "options/minimize";

// Version 5 prefetches in the module that predicts too, unless its period is 0.
template <int kVersion>
Lines write_lua(const Phrases& phrases) {
  Lines lines;
  for (const auto& [name, value] : phrases) {
    const bool is_on = value == "true";
    if (name == kPrefetchName) {
      lines.push_back(fmt::format("modules.{}('{}')", is_on ? "load" : "unload",
                                  kVersion == 5 ? "predict" : "prefetch"));
      if (is_on && kVersion == 5) lines.emplace_back("predict.config({ period = 0 })");
    } else if (name == kServeStaleName) {
      lines.emplace_back(is_on ? "modules.load('serve_stale < cache')"
                               : "modules.unload('serve_stale')");
    } else if (name == kMinimizeName) {
      lines.push_back(fmt::format("option('NO_MINIMIZE', {})", !is_on));
    } else if (name == "cache.size") {
      lines.push_back(fmt::format("{} = {}", name, value));
    } else {
      lines.push_back(fmt::format("{}({})", name, value));
    }
  }
  return lines;
}

template <int kVersion>
constexpr Dialect kLua{.write = write_lua<kVersion>,
                       .comment = "--",
                       .switch_words = {"false", "true"},
                       .byte_units = {"", " * kB", " * MB", " * GB"}};
constexpr Dialect kYaml{.write = [](const Phrases& phrases) { return nested_at('/', phrases); },
                        .is_yaml = true,
                        .switch_words = {"false", "true"},
                        .byte_units = {"B", "K", "M", "G"},
                        .seconds_unit = "s"};

constexpr uint64_t kDefaultBytes = 100 * kMib;

// In a tiny cache, its collector runs out of space.
uint64_t advised_bytes(const CacheSize& size) {
  return round_bytes(std::max(size.whole.bytes, 10 * kMib));
}

// Just above a power of two, the usage table doubles, and leaves less room than at it.
uint64_t beside_usage_table(cache::Capacity size) {
  if (size.unit != Unit::kWeight) return size.limit;
  return size.limit - std::min(size.limit, 8 * std::bit_ceil(size.limit / 128));  // lib/cache/top.c
}

// As much room as any size up to this one has.
uint64_t advised_beside_usage_table(const CacheSize& size) {
  const auto room = [](uint64_t bytes) { return beside_usage_table({Unit::kWeight, bytes}); };
  const uint64_t needed = std::max(room(size.whole.bytes), room(std::bit_floor(size.whole.bytes)));
  uint64_t bytes = advised_bytes(size);
  while (room(bytes) < needed) bytes = round_bytes(bytes + 1);
  return bytes;
}

constexpr Effect kMaxTtls{
    [](Model& model, const Values& to) { model.ttl.max = model.ttl.max_negative = to[0]; },
    kTtl<&TtlLimits::max>.read};

constexpr Effect kPrefetch{
    [](Model& model, const Values& to) {
      model.prefetch = to[0] != 0 ? cache::PrefetchRule{0.01, 5} : cache::PrefetchRule{};
    },
    [](const Model& model) { return Values{model.prefetch.is_on()}; }};

std::vector<Setting> settings() {
  return {
      {"cache.size",
       "cache/size-max",
       {Form::kBytes},
       kBytesOfCache,
       Size{advised_bytes, kDefaultBytes}},
      {"cache.min_ttl", "cache/ttl-min", {Form::kSeconds}, kBothMinTtls},
      {"cache.max_ttl", "cache/ttl-max", {Form::kSeconds}, kMaxTtls},
      {kPrefetchName, {}, {Form::kSwitch}, kPrefetch},
      {.name = kServeStaleName,
       .forms = {Form::kSwitch},
       .effect = kServeStaleFor<86400>,
       .caveat = kStaleOnlyOnFailure},
      {kMinimizeName, {}, {Form::kSwitch}, kMinimisation},
  };
}

}  // namespace

// It stores NXDOMAIN as a packet under the type that was asked for.
std::vector<Profile> rows() {
  std::vector<Profile> rows{
      {.name = "knot",
       .other_names = {"kresd", "knot-resolver"},
       .since = "5.0",
       .checked_version = "5.6.0",
       .checked = {{Rule::kMinTtl, Rule::kMinNegativeTtl}},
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
       .dialect = kLua<5>,
       .settings = settings()}};
  Profile& yaml = add_later(rows, "6.0");
  yaml.memory_setting = "cache/size-max";
  yaml.dialect = kYaml;
  yaml.other_dialect = kLua<6>;
  Profile& counting = add_later(rows, "6.0.17");
  counting.policy = "uses-per-byte";
  counting.model.main_pool.share = beside_usage_table;
  setting_of(counting, "cache.size").size = {advised_beside_usage_table, kDefaultBytes};
  return rows;
}

}  // namespace dnscachesim::replay::profile::knot
