// PowerDNS Recursor.
#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile::pdns {
namespace {

constexpr SizeModel kResidentRecords{
    .fixed = 348, .name_byte = 2.29, .all = {.record = 63, .signature = 91}};
constexpr SizeModels kRecordSizes{.setting = kResidentRecords,
                                  .reported = {.name_byte = 0.99,
                                               .all = {.record = 18.3},
                                               .own = {.rrset = 275, .data_byte = 0.28}},
                                  .resident = kResidentRecords};
constexpr SizeModel kResidentPacket{.asked = 273, .wire_byte = 3.37};
constexpr SizeModels kPacketSizes{.setting = kResidentPacket,
                                  .reported = {.asked = 186, .wire_byte = 0.74},
                                  .resident = kResidentPacket};

// A size in entries is that of the records and of the packets, and the negative cache has an eighth
// of it (rec-main.cc). One in bytes is shared in the same proportions.
template <uint64_t kEighths>
uint64_t eighths(cache::Capacity size) {
  return size.unit == Unit::kEntries ? fraction<kEighths, 8>(size) : fraction<kEighths, 17>(size);
}

constexpr Dialect kOldStyle{[](const Phrases& phrases) { return each_as("{}={}", phrases); }};
constexpr Dialect kYaml{.write = [](const Phrases& phrases) { return nested_at('.', phrases); },
                        .is_yaml = true,
                        .switch_words = {"false", "true"}};

constexpr uint64_t kShards = 1024;
constexpr uint64_t kLeastRecords = 1000;
constexpr uint64_t kLeastPackets = 10'000;  // so that filling up the shards adds little

// The negative cache has no setting of its own.
constexpr Size kRecordsSize{
    [](const CacheSize& size) {
      return round_count(std::max({size.main.entries, 8 * size.negative.entries, kLeastRecords}));
    },
    1'000'000};

constexpr Size kPacketsSize{[](const CacheSize& size) -> uint64_t {
                              if (!size.packets) return 0;
                              return std::max(round_for_shards(size.packets->entries, kShards),
                                              kLeastPackets);
                            },
                            500'000};

constexpr Effect kRecordEntries{
    [](Model& model, const Values& to) {
      model.main_pool.own = in_entries(to[0]);
      if (model.negative_pool) model.negative_pool->own = in_entries(to[0] / 8);
    },
    [](const Model& model) { return limit_in(Unit::kEntries, model.main_pool.own); }};

constexpr Effect kPacketEntries{
    [](Model& model, const Values& to) {
      if (model.packet_cache) model.packet_cache->room.own = in_entries(to[0]);
      if (to[0] == 0) model.packet_cache.reset();
    },
    [](const Model& model) {
      return model.packet_cache ? limit_in(Unit::kEntries, model.packet_cache->room.own) : Values();
    }};

constexpr Effect kNoPackets{[](Model& model, const Values& to) {
                              if (to[0] != 0) model.packet_cache.reset();
                            },
                            [](const Model& model) { return Values{!model.packet_cache}; }};

template <uint32_t TtlLimits::*kLimit>
constexpr Effect kPacketTtl{[](Model& model, const Values& to) {
                              if (!model.packet_cache) return;
                              TtlLimits& ttl = model.packet_cache->ttl;
                              ttl.*kLimit = to[0];
                              ttl.max_negative = std::min(ttl.max_negative, ttl.max);
                              ttl.servfail = std::min(ttl.servfail, ttl.max);
                            },
                            [](const Model& model) {
                              return model.packet_cache ? Values{model.packet_cache->ttl.*kLimit}
                                                        : Values();
                            }};

constexpr Effect kPrefetch{
    [](Model& model, const Values& to) {
      model.prefetch = {.share = std::min(1.0, static_cast<double>(to[0]) / 100)};
    },
    [](const Model& model) { return Values{prefetch_percent(model)}; }};

// Each extension lasts 30 s, and they are counted in 16 bits.
constexpr Effect kStaleExtensions{
    [](Model& model, const Values& to) {
      model.stale_window = 30 * std::min<uint64_t>(to[0], UINT16_MAX);
    },
    [](const Model& model) {
      return Values{std::min<uint64_t>((uint64_t{model.stale_window} + 29) / 30, UINT16_MAX)};
    }};

std::vector<Setting> settings() {
  return {
      {"max-cache-entries",
       "recordcache.max_entries",
       {Form::kCount},
       kRecordEntries,
       kRecordsSize},
      {"max-packetcache-entries",
       "packetcache.max_entries",
       {Form::kCount},
       kPacketEntries,
       kPacketsSize},
      {"disable-packetcache", "packetcache.disable", {Form::kSwitch}, kNoPackets},
      {"packetcache-ttl", "packetcache.ttl", {Form::kSeconds}, kPacketTtl<&TtlLimits::max>},
      {"packetcache-negative-ttl",
       "packetcache.negative_ttl",
       {Form::kSeconds},
       {kPacketTtl<&TtlLimits::max_negative>.apply}},
      {"packetcache-servfail-ttl",
       "packetcache.servfail_ttl",
       {Form::kSeconds},
       kPacketTtl<&TtlLimits::servfail>},
      {"minimum-ttl-override", "recursor.minimum_ttl_override", {Form::kSeconds}, kBothMinTtls},
      {"max-cache-ttl", "recordcache.max_ttl", {Form::kSeconds}, kBothMaxTtls},
      {"max-negative-ttl", "recordcache.max_negative_ttl", {Form::kSeconds}, kMaxNegativeTtl},
      {"refresh-on-ttl-perc", "recordcache.refresh_on_ttl_perc", {Form::kCount}, kPrefetch},
      {.name = "serve-stale-extensions",
       .yaml_name = "recordcache.serve_stale_extensions",
       .forms = {Form::kCount},
       .effect = kStaleExtensions,
       .caveat = kStaleOnlyOnFailure},
      {"qname-minimization", "recursor.qname_minimization", {Form::kSwitch}, kMinimisation},
      {"root-nx-trust",
       "recursor.root_nx_trust",
       {Form::kSwitch},
       kInRecursion<&RecursionRules::root_denial_covers_tld>},
      {"max-mthreads", "recursor.max_mthreads", {Form::kCount}, kMostWaiting},
      {"threads", "recursor.threads", {Form::kCount}, kThreads},
  };
}

constexpr PacketCache kPackets{
    .room = {"packets", eighths<8>}, .ttl = {.max = 3600, .servfail = 60}, .sizes = kPacketSizes};

}  // namespace

std::vector<Profile> rows() {
  std::vector<Profile> rows{
      {.name = "pdns",
       .other_names = {"powerdns", "pdns-recursor"},
       .since = "4.0",
       .checked_version = "4.8.8",
       .checked = {{Rule::kPrefetch}},
       .counter = "(packetcache-hits + cache-hits) / questions",
       .model = {.storage = Storage::kRrsets,
                 .nxdomain_covers_types = true,
                 .key = {Cd::kIgnored},
                 .ttl = {.min = 1, .servfail = 60},  // as long as it throttles the server
                 .prefetches_negative = false,
                 .sweep_interval = 5,
                 .sweeping = Sweeping::kColdestThenTrim,
                 .main_pool = {"records", eighths<8>},
                 .negative_pool = Room{"negative", eighths<1>},
                 .packet_cache = kPackets,
                 .sizes = kRecordSizes,
                 .recursion = RecursionRules{.minimises_above_aliases = true,
                                             .root_denial_covers_tld = true},
                 .retries = {.timeout = 1500ms,
                             .deadline = 7s,
                             .caches_failure = true,
                             .blocks_for = 60s,
                             .most_losses = 64,
                             .most_waiting = 2048,
                             .kept_share = 1}},
       .idle_bytes = 29 * kMib,
       .dialect = kOldStyle,
       .settings = settings()}};
  Profile& later = add_later(rows, "4.9");
  later.model.packet_cache = {
      kPackets.room, {.max = 86400, .max_negative = 60, .servfail = 60}, 5, kPacketSizes};
  setting_of(later, "packetcache-negative-ttl").effect = kPacketTtl<&TtlLimits::max_negative>;
  add_later(rows, "5.0").other_dialect = kYaml;
  Profile& yaml = add_later(rows, "5.2");
  yaml.dialect = kYaml;
  yaml.other_dialect = kOldStyle;  // with --enable-old-settings
  return rows;
}

}  // namespace dnscachesim::replay::profile::pdns
