// BIND 9.
#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile::bind {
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

Lines write(const Phrases& phrases) {
  return each_as("{} {};", phrases);
}

// An eighth is for delegations, and one for servers' addresses (bin/named/server.c).
template <uint64_t kEighths>
uint64_t eighths(cache::Capacity size) {
  return size.unit == Unit::kWeight ? fraction<kEighths, 8>(size) : fraction<kEighths, 6>(size);
}

constexpr Size kSize{
    .advised =
        [](const CacheSize& size) { return round_bytes(std::max(size.whole.bytes, kLeastBytes)); },
    .by_machine = "90% of the server's memory"};

constexpr Effect kBytes{[](Model& model, const Values& to) {
                          model.size =
                              in_bytes(to[0] == 0 ? UINT64_MAX : std::max(to[0], kLeastBytes));
                        },
                        [](const Model& model) {
                          if (!model.size || model.size->unit != Unit::kWeight) return Values();
                          return Values{model.size->is_unlimited() ? 0 : model.size->limit};
                        }};

// From `TRIGGER [ELIGIBLE]`. It has no way to prefetch in a share of the TTL.
constexpr Effect kPrefetch{
    [](Model& model, const Values& to) {
      const uint32_t trigger = std::min<uint32_t>(to[0], 10);
      const uint32_t eligible = to.size() > 1 ? to[1] : model.prefetch.min_lifetime;
      model.prefetch = {.seconds = trigger, .min_lifetime = std::max(eligible, trigger + 6)};
    },
    [](const Model& model) {
      if (!model.prefetch.is_on()) return Values{0};
      if (model.prefetch.share > 0) return Values();
      return Values{model.prefetch.seconds, model.prefetch.min_lifetime};
    }};

constexpr Effect kStaleWindow{[](Model& model, const Values& to) {
                                if (model.stale_window != 0) model.stale_window = to[0];
                              },
                              [](const Model& model) {
                                return model.stale_window != 0 ? Values{model.stale_window}
                                                               : Values();
                              }};

std::vector<Setting> settings() {
  return {
      {"max-cache-size", {}, {Form::kBytes}, kBytes, kSize},
      {"min-cache-ttl", {}, {Form::kSeconds}, kTtl<&TtlLimits::min, 90>},
      {"max-cache-ttl", {}, {Form::kSeconds}, kTtl<&TtlLimits::max>},
      {"min-ncache-ttl", {}, {Form::kSeconds}, kTtl<&TtlLimits::min_negative, 90>},
      {"max-ncache-ttl", {}, {Form::kSeconds}, kTtl<&TtlLimits::max_negative, 604800>},
      {"servfail-ttl", {}, {Form::kSeconds}, kTtl<&TtlLimits::servfail, 30>},
      {"prefetch", {}, {Form::kSeconds, Form::kSeconds}, kPrefetch},
      {.name = "stale-answer-enable",
       .forms = {Form::kSwitch},
       .effect = kServeStaleFor<86400>,
       .companions = {{"stale-cache-enable", "yes"}, {"stale-answer-client-timeout", "0"}}},
      {"max-stale-ttl", {}, {Form::kSeconds}, kStaleWindow},
      {"stale-answer-ttl", {}, {Form::kSeconds}, kStaleTtl},
      {.name = "qname-minimization",
       .forms = {Form::kSwitch},
       .effect = kMinimisation,
       .switch_words = {"off", "relaxed"}},
      {"recursive-clients", {}, {Form::kCount}, kMostWaiting},
  };
}

}  // namespace

std::vector<Profile> rows() {
  std::vector<Profile> rows{
      {.name = "bind",
       .other_names = {"named", "bind9"},
       .since = "9.0",
       .checked_version = "9.18.49",
       .checked = {{Rule::kMaxTtl, Rule::kMaxNegativeTtl, Rule::kPrefetch, Rule::kServeStale}},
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
       .dialect = {write},
       .settings = settings()}};
  Profile& sieve = add_later(rows, "9.21.21");
  sieve.is_development = true;
  sieve.policy = "sieve";
  sieve.model.touch_interval = sieve.model.sweep_interval = 0;
  sieve.model.main_pool.share = eighths<6>;
  sieve.model.delegation_pool = {"delegations", eighths<1>};
  return rows;
}

}  // namespace dnscachesim::replay::profile::bind
