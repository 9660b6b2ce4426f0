// Unbound.
#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile {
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

Lines lines(const CacheSize& size) {
  return {"server:", "  msg-cache-size: " + with_suffix(size.whole.bytes),
          "  rrset-cache-size: " + with_suffix(size.rrsets.bytes)};
}

std::vector<Setting> settings() {
  return {
      {"msg-cache-size",
       {},
       Form::kBytes,
       [](Model& model, Values to) { model.size = in_bytes(std::max<uint64_t>(1, to[0])); }},
      {"rrset-cache-size",
       {},
       Form::kBytes,
       [](Model& model, Values to) {
         model.rrset_pool.own = in_bytes(std::max<uint64_t>(1, to[0]));
       }},
      {"cache-min-ttl", {}, Form::kSeconds, set_both_min_ttls},
      {"cache-min-negative-ttl",
       {},
       Form::kSeconds,
       [](Model& model, Values to) {
         if (to[0] != 0) model.ttl.min_negative = to[0];
       }},
      {"cache-max-negative-ttl", {}, Form::kSeconds, set_ttl<&TtlLimits::max_negative>},
      {"cache-max-ttl", {}, Form::kSeconds, set_both_max_ttls},
      {"prefetch",
       {},
       Form::kSwitch,
       [](Model& model, Values to) { model.prefetch = {.share = to[0] != 0 ? 0.1 : 0}; }},
      {"serve-expired", {}, Form::kSwitch, serve_stale_for<kLongestTtl>},
      {"serve-expired-ttl",
       {},
       Form::kSeconds,
       [](Model& model, Values to) {
         if (model.stale_window != 0) model.stale_window = to[0] != 0 ? to[0] : kLongestTtl;
       }},
      {"serve-expired-reply-ttl", {}, Form::kSeconds, set_stale_ttl},
      {"qname-minimisation", {}, Form::kSwitch, set_minimisation},
      {"num-queries-per-thread", {}, Form::kCount, set_most_waiting},
      {"num-threads", {}, Form::kCount, set_threads},
      {"discard-timeout",
       {},
       Form::kCount,
       [](Model& model, Values to) {
         model.retries.discards_after = 1ms * std::min<uint64_t>(to[0], UINT32_MAX);
       }},
      {"infra-keep-probing",
       {},
       Form::kSwitch,
       [](Model& model, Values to) {
         model.retries.blocks_for = to[0] != 0 ? 0s : kRetries.blocks_for;
       }},
  };
}

}  // namespace

std::vector<Profile> unbound() {
  std::vector<Profile> rows{{.name = "unbound",
                             .since = "1.0",
                             .checked_version = "1.17.1",
                             .counter = "(num.cachehits + num.query.subnet_cache) / num.queries",
                             .memory_setting = "msg-cache-size",
                             .model = {.storage = Storage::kMessagesOverRrsets,
                                       .key = {Cd::kSplitsAaaa},
                                       .expiry = Expiry::kLastSecond,
                                       .stale_ttl = 30,
                                       .main_pool = {"messages"},
                                       .sizes = kMessageSizes,
                                       .rrset_sizes = kRrsetSizes,
                                       .recursion = RecursionRules{.minimises_type = true,
                                                                   .spreads_queries = true,
                                                                   .server_lookups = 1},
                                       .retries = kRetries},
                             .idle_bytes = 17 * kMib,
                             .configuration = lines,
                             .settings = settings()}};
  Model& model = add_later(rows, "1.20").model;
  model.messages_end_with_rrsets = true;
  model.retries.resends_below = 0s;
  setting_of(add_later(rows, "1.23"), "serve-expired").apply = serve_stale_for<86400>;
  add_later(rows, "1.24").model.retries.most_waiting = 2048;
  add_later(rows, "1.25").model.expiry = Expiry::kWholeSeconds;
  return rows;
}

}  // namespace dnscachesim::replay::profile
