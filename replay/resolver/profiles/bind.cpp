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

// BIND raises a smaller size to this.
constexpr uint64_t kLeastBytes = 2 * kMib;

Lines lines(const CacheSize& size) {
  return {fmt::format("max-cache-size {};", with_suffix(std::max(size.whole.bytes, kLeastBytes)))};
}

// An eighth is for delegations, and one for servers' addresses (bin/named/server.c).
template <uint64_t kEighths>
uint64_t eighths(cache::Capacity size) {
  return size.unit == Unit::kWeight ? fraction<kEighths, 8>(size) : fraction<kEighths, 6>(size);
}

std::vector<Setting> settings() {
  return {
      {"max-cache-size",
       {},
       Form::kBytes,
       [](Model& model, Values to) {
         model.size = in_bytes(to[0] == 0 ? UINT64_MAX : std::max(to[0], kLeastBytes));
       }},
      {"min-cache-ttl", {}, Form::kSeconds, set_ttl<&TtlLimits::min>},
      {"max-cache-ttl", {}, Form::kSeconds, set_ttl<&TtlLimits::max>},
      {"min-ncache-ttl", {}, Form::kSeconds, set_ttl<&TtlLimits::min_negative>},
      {"max-ncache-ttl", {}, Form::kSeconds, set_ttl<&TtlLimits::max_negative>},
      {"servfail-ttl",
       {},
       Form::kSeconds,
       [](Model& model, Values to) { model.ttl.servfail = std::min<uint32_t>(to[0], 30); }},
      {"prefetch",
       {},
       Form::kSeconds,
       [](Model& model, Values to) {
         const uint32_t trigger = std::min<uint32_t>(to[0], 10);
         const uint32_t eligible = to.size() > 1 ? to[1] : model.prefetch.min_lifetime;
         model.prefetch = {.seconds = trigger, .min_lifetime = std::max(eligible, trigger + 6)};
       },
       2},
      {"stale-answer-enable", {}, Form::kSwitch, serve_stale_for<86400>},
      {"max-stale-ttl",
       {},
       Form::kSeconds,
       [](Model& model, Values to) {
         if (model.stale_window != 0) model.stale_window = to[0];
       }},
      {"stale-answer-ttl", {}, Form::kSeconds, set_stale_ttl},
      {"qname-minimization", {}, Form::kSwitch, set_minimisation},
      {"recursive-clients", {}, Form::kCount, set_most_waiting},
  };
}

}  // namespace

std::vector<Profile> bind() {
  std::vector<Profile> rows{
      {.name = "bind",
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
                 .stale_ttl = 30,
                 .sweep_interval = 300,
                 .sizes = kSizes,
                 .recursion = RecursionRules{.step_type = wire::type::kNs, .server_lookups = 1},
                 .retries = {.timeout = 800ms,
                             .tries_per_server = 10,
                             .deadline = 10s,
                             .caches_failure = true,
                             .most_waiting = 1000}},
       .idle_bytes = 37 * kMib,
       .configuration = lines,
       .settings = settings()}};
  Profile& sieve = add_later(rows, "9.21.21");
  sieve.is_development = true;
  sieve.policy = "sieve";
  sieve.model.touch_interval = sieve.model.sweep_interval = 0;
  sieve.model.main_pool.share = eighths<6>;
  sieve.model.delegation_pool = {"delegations", eighths<1>};
  return rows;
}

}  // namespace dnscachesim::replay::profile
