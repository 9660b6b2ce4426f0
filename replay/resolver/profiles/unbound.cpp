// Unbound.
#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile::unbound {
namespace {

// Its own count adds a hash table's bins, of 16 to 32 bytes an entry, and malloc adds its headers
// to three blocks.
constexpr SizeModels counted_from(SizeModel setting) {
  SizeModels sizes{setting, setting, setting};
  sizes.reported.fixed += 23;
  sizes.resident.fixed += 23 + 32;
  return sizes;
}

// msgreply_sizefunc(): two structures, the name, and three pointers or ids for each RRset.
constexpr SizeModels kMessageSizes =
    counted_from({.fixed = 216, .name_byte = 1, .all = {.rrset = 24}});
// ub_rrset_sizefunc(): two structures, the name, and for each record three words and its data.
constexpr SizeModels kRrsetSizes =
    counted_from({.fixed = 200, .name_byte = 1, .all = {.record = 26, .data_byte = 1}});

// util/rtt.c, and cache/infra.c, mesh.c and outside_network.c in services/. `discard-timeout` came
// with 1.20, and Debian has added it to 1.17.
constexpr RetryRules kRetries{.timeout = 376ms,
                              .longest_timeout = 120s,
                              .tries_per_server = 5,
                              .caches_failure = true,
                              .discards_after = 1900ms,

                              .resends_below = 5s,
                              .blocks_for = 900s,
                              .tells_zones_apart = true,
                              .most_waiting = 1024,
                              .ousts_after = 200ms,
                              .kept_share = 0.5};

Lines write(const Phrases& phrases) {
  Lines lines = each_as("  {}: {}", phrases);
  lines.insert(lines.begin(), "server:");
  return lines;
}

// The least is that of the manual's example for a small machine.
template <CacheSize::Need CacheSize::*kPool>
constexpr Size kSizeOf{
    [](const CacheSize& size) { return round_bytes(std::max((size.*kPool).bytes, 100 * kKib)); },
    4 * kMib};

constexpr Effect kBytesOfRrsets{
    [](Model& model, const Values& to) {
      model.rrset_pool.own = in_bytes(std::max<uint64_t>(1, to[0]));
    },
    [](const Model& model) { return limit_in(Unit::kWeight, model.rrset_pool.own); }};

void set_min_negative_ttl(Model& model, const Values& to) {
  if (to[0] != 0) model.ttl.min_negative = to[0];
}

constexpr Effect kPrefetch{
    [](Model& model, const Values& to) { model.prefetch = {.share = to[0] != 0 ? 0.1 : 0}; },
    [](const Model& model) { return Values{model.prefetch.is_on()}; }};

// 0 stands for no limit.
constexpr Effect kStaleWindow{
    [](Model& model, const Values& to) {
      if (model.stale_window != 0) model.stale_window = to[0] != 0 ? to[0] : kLongestTtl;
    },
    [](const Model& model) {
      if (model.stale_window == 0) return Values();
      return Values{model.stale_window < kLongestTtl ? model.stale_window : 0};
    }};

constexpr Effect kDiscardTimeout{
    [](Model& model, const Values& to) {
      model.retries.discards_after = 1ms * std::min<uint64_t>(to[0], UINT32_MAX);
    },
    [](const Model& model) {
      return Values{static_cast<uint64_t>(model.retries.discards_after / 1ms)};
    }};

constexpr Effect kKeepProbing{
    [](Model& model, const Values& to) {
      model.retries.blocks_for = to[0] != 0 ? 0s : kRetries.blocks_for;
    },
    [](const Model& model) { return Values{model.retries.blocks_for == 0s}; }};

std::vector<Setting> settings() {
  return {
      {"msg-cache-size", {}, {Form::kBytes}, kBytesOfCache, kSizeOf<&CacheSize::whole>},
      {"rrset-cache-size", {}, {Form::kBytes}, kBytesOfRrsets, kSizeOf<&CacheSize::rrsets>},
      {"cache-min-ttl", {}, {Form::kSeconds}, kBothMinTtls},
      {"cache-min-negative-ttl", {}, {Form::kSeconds}, {set_min_negative_ttl}},
      {"cache-max-ttl", {}, {Form::kSeconds}, kBothMaxTtls},
      {"cache-max-negative-ttl", {}, {Form::kSeconds}, kMaxNegativeTtl},
      {"prefetch", {}, {Form::kSwitch}, kPrefetch},
      {.name = "serve-expired",
       .forms = {Form::kSwitch},
       .effect = kServeStaleFor<kLongestTtl>,
       .companions = {{"serve-expired-client-timeout", "0", true}}},
      {"serve-expired-ttl", {}, {Form::kSeconds}, kStaleWindow},
      {"serve-expired-reply-ttl", {}, {Form::kSeconds}, kStaleTtl},
      {"qname-minimisation", {}, {Form::kSwitch}, kMinimisation},
      {"num-queries-per-thread", {}, {Form::kCount}, kMostWaiting},
      {"num-threads", {}, {Form::kCount}, kThreads},
      {"discard-timeout", {}, {Form::kCount}, kDiscardTimeout},
      {"infra-keep-probing", {}, {Form::kSwitch}, kKeepProbing},
  };
}

}  // namespace

std::vector<Profile> rows() {
  std::vector<Profile> rows{
      {.name = "unbound",
       .since = "1.0",
       .checked_version = "1.17.1",
       .checked = {.varied = {Rule::kMinTtl, Rule::kMaxTtl, Rule::kMinNegativeTtl,
                              Rule::kMaxNegativeTtl, Rule::kPrefetch, Rule::kServeStale,
                              Rule::kClientSubnet, Rule::kMinimisation},
                   .outage = true},
       .counter = "(num.cachehits + num.query.subnet_cache) / num.queries",
       .memory_setting = "msg-cache-size",
       .model = {.storage = Storage::kMessagesOverRrsets,
                 .key = {Cd::kSplitsAaaa},
                 .expiry = Expiry::kLastSecond,
                 .stale_ttl = 30,
                 .main_pool = {"messages"},
                 .sizes = kMessageSizes,
                 .rrset_sizes = kRrsetSizes,
                 .recursion =
                     RecursionRules{
                         .minimises_type = true, .spreads_queries = true, .server_lookups = 1},
                 .retries = kRetries},
       .idle_bytes = 17 * kMib,
       .dialect = {write},
       .settings = settings()}};
  Profile& later = add_later(rows, "1.20");
  later.model.messages_end_with_rrsets = true;
  later.model.retries.resends_below = 0s;
  setting_of(later, "cache-min-negative-ttl").effect.read = kTtl<&TtlLimits::min_negative>.read;
  Setting& serve_expired = setting_of(add_later(rows, "1.23"), "serve-expired");
  serve_expired.effect = kServeStaleFor<86400>;
  serve_expired.companions.front().is_default = false;
  add_later(rows, "1.24").model.retries.most_waiting = 2048;
  add_later(rows, "1.25").model.expiry = Expiry::kWholeSeconds;
  return rows;
}

}  // namespace dnscachesim::replay::profile::unbound
