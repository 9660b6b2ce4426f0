// CoreDNS's cache plugin.
#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile::coredns {
namespace {

// With the garbage that Go's collector lets gather.
constexpr SizeModel kResident{
    .fixed = 542, .name_byte = 1.15, .all = {.record = 187, .data_byte = 2.51}};
constexpr SizeModels kSizes{.setting = kResident, .resident = kResident};

constexpr TtlLimits kTtls{.min = 5, .max = 3600, .min_negative = 5, .max_negative = 1800};

Lines write(const Phrases& phrases) {
  Lines lines = each_as("  {} {}", phrases);
  lines.insert(lines.begin(), "cache {");
  lines.emplace_back("}");
  return lines;
}

// CoreDNS rounds a pool down to whole shards, and raises a small one.
constexpr uint64_t kShards = 256;
constexpr uint64_t kLeastEntries = 1024;

uint64_t entries_from(uint64_t figure) {
  return std::max(kLeastEntries, figure / kShards * kShards);
}

uint64_t figure_for(uint64_t entries) {
  return entries <= kLeastEntries ? 1000 : round_for_shards(entries, kShards);
}

template <CacheSize::Need CacheSize::*kPool>
constexpr Size kSizeOf{[](const CacheSize& size) { return figure_for((size.*kPool).entries); },
                       10'000};

// These two are of `CAPACITY [TTL] [MINTTL]`.
using Limit = uint32_t TtlLimits::*;

void set_pool(const Values& to, Room& room, TtlLimits& ttl, Limit max, Limit min) {
  room.own = in_entries(entries_from(to[0]));
  if (to.size() > 1) ttl.*max = to[1];
  if (to.size() > 2) ttl.*min = to[2];
}

Values read_pool(const Room& room, const TtlLimits& ttl, Limit max, Limit min) {
  Values values = limit_in(Unit::kEntries, room.own);
  if (values.empty()) return values;
  if (entries_from(figure_for(values[0])) == values[0]) values[0] = figure_for(values[0]);
  const bool has_other_min = ttl.*min != kTtls.*min;
  if (has_other_min || ttl.*max != kTtls.*max) values.push_back(std::max(1U, ttl.*max));
  if (has_other_min) values.push_back(ttl.*min);
  return values;
}

constexpr Effect kSuccess{
    [](Model& model, const Values& to) {
      set_pool(to, model.main_pool, model.ttl, &TtlLimits::max, &TtlLimits::min);
    },
    [](const Model& model) {
      return read_pool(model.main_pool, model.ttl, &TtlLimits::max, &TtlLimits::min);
    }};

constexpr Effect kDenial{[](Model& model, const Values& to) {
                           if (!model.negative_pool) return;
                           set_pool(to, *model.negative_pool, model.ttl, &TtlLimits::max_negative,
                                    &TtlLimits::min_negative);
                         },
                         [](const Model& model) {
                           return read_pool(model.negative_pool.value_or(Room()), model.ttl,
                                            &TtlLimits::max_negative, &TtlLimits::min_negative);
                         }};

// The number in `cache 30`. It is written as the pools' TTLs.
void set_max_ttls(Model& model, const Values& to) {
  model.ttl.max = model.ttl.max_negative = to[0];
}

// From `AMOUNT [DURATION] [PERCENTAGE]`. With an amount of 1, the duration has no effect.
constexpr Effect kPrefetch{
    [](Model& model, const Values& to) {
      const auto percent = static_cast<double>(to.size() > 2 ? to[2] : 10);
      model.prefetch = {.share = to[0] != 0 ? percent / 100 : 0};
    },
    [](const Model& model) {
      if (!model.prefetch.is_on()) return Values{0};
      return Values{1, 60, std::clamp<uint64_t>(prefetch_percent(model), 10, 90)};
    }};

constexpr Effect kStaleWindow{[](Model& model, const Values& to) { model.stale_window = to[0]; },
                              [](const Model& model) { return Values{model.stale_window}; }};

std::vector<Setting> settings() {
  const std::vector<Form> pool{Form::kCount, Form::kSeconds, Form::kSeconds};
  return {
      {"cache", {}, {Form::kSeconds}, {set_max_ttls}},
      {"success", {}, pool, kSuccess, kSizeOf<&CacheSize::main>},
      {"denial", {}, pool, kDenial, kSizeOf<&CacheSize::negative>},
      {"servfail", {}, {Form::kDuration}, kTtl<&TtlLimits::servfail, 300>},
      {.name = "prefetch",
       .forms = {Form::kCount, Form::kDuration, Form::kPercent},
       .effect = kPrefetch,
       .caveat = "it prefetches only after so many hits, and the model after one",
       .exact_up_to = 1},
      {.name = "serve_stale",
       .forms = {Form::kDuration},
       .effect = kStaleWindow,
       .when_bare = "1h",
       .last_word = "immediate"},
  };
}

}  // namespace

std::vector<Profile> rows() {
  std::vector<Profile> rows{
      {.name = "coredns",
       .since = "1.0",
       .checked_version = "1.8.4",
       .checked = {.varied = {Rule::kServeStale}, .in_front_of = "unbound"},
       .counter = "coredns_cache_hits_total / coredns_dns_requests_total",
       .policy = "random",
       .model = {.joins_fetches = false,
                 .key = {.checking_disabled = Cd::kIgnored, .ecs = {Ecs::kOff}},
                 .expiry = Expiry::kFromInstant,
                 .ttl = kTtls,
                 .main_pool = {"success"},
                 .negative_pool = Room{.name = "denial", .is_sized_apart = true},
                 .sizes = kSizes,
                 .retries = {.timeout = 2s, .tries_per_server = 3, .deadline = 6s}},
       .idle_bytes = 39 * kMib,
       .dialect = {.write = write, .is_one_statement = true},
       .settings = settings(),
       .only_forwards = true}};
  setting_of(rows.front(), "servfail").effect.read = nullptr;
  setting_of(add_later(rows, "1.9.4"), "servfail").effect = kTtl<&TtlLimits::servfail, 300>;
  add_later(rows, "1.10.1").model.key.dnssec_ok = true;
  add_later(rows, "1.11.3").model.key.checking_disabled = Cd::kSplits;
  return rows;
}

}  // namespace dnscachesim::replay::profile::coredns
