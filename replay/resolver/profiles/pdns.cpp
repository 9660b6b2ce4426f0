// PowerDNS Recursor.
#include <fmt/format.h>

#include "replay/resolver/profiles/parts.h"

namespace dnscachesim::replay::profile {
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

uint64_t in_shards(uint64_t entries) {
  return whole_shards(entries, 1024);
}

// The negative cache has no setting of its own.
uint64_t record_entries(const CacheSize& size) {
  return in_shards(std::max(size.main.entries, 8 * size.negative.entries));
}

Lines lines(const CacheSize& size) {
  return {fmt::format("max-cache-entries={}", record_entries(size)),
          size.packets ? fmt::format("max-packetcache-entries={}", in_shards(size.packets->entries))
                       : "disable-packetcache=yes"};
}

Lines yaml_lines(const CacheSize& size) {
  return {"recordcache:", fmt::format("  max_entries: {}", record_entries(size)), "packetcache:",
          size.packets ? fmt::format("  max_entries: {}", in_shards(size.packets->entries))
                       : "  disable: true"};
}

void set_records(Model& model, Values to) {
  model.main_pool.own = in_entries(to[0]);
  if (model.negative_pool) model.negative_pool->own = in_entries(to[0] / 8);
}

template <uint32_t TtlLimits::*kLimit>
void set_packet_ttl(Model& model, Values to) {
  if (!model.packet_cache) return;
  TtlLimits& ttl = model.packet_cache->ttl;
  ttl.*kLimit = to[0];
  ttl.max_negative = std::min(ttl.max_negative, ttl.max);
  ttl.servfail = std::min(ttl.servfail, ttl.max);
}

std::vector<Setting> settings() {
  return {
      {"max-cache-entries", "recordcache.max_entries", Form::kCount, set_records},
      {"max-packetcache-entries", "packetcache.max_entries", Form::kCount,
       [](Model& model, Values to) {
         if (model.packet_cache) model.packet_cache->room.own = in_entries(to[0]);
         if (to[0] == 0) model.packet_cache.reset();
       }},
      {"disable-packetcache", "packetcache.disable", Form::kSwitch,
       [](Model& model, Values to) {
         if (to[0] != 0) model.packet_cache.reset();
       }},
      {"packetcache-ttl", "packetcache.ttl", Form::kSeconds, set_packet_ttl<&TtlLimits::max>},
      {"packetcache-negative-ttl", "packetcache.negative_ttl", Form::kSeconds,
       set_packet_ttl<&TtlLimits::max_negative>},
      {"packetcache-servfail-ttl", "packetcache.servfail_ttl", Form::kSeconds,
       set_packet_ttl<&TtlLimits::servfail>},
      {"minimum-ttl-override", "recursor.minimum_ttl_override", Form::kSeconds, set_both_min_ttls},
      {"max-negative-ttl", "recordcache.max_negative_ttl", Form::kSeconds,
       set_ttl<&TtlLimits::max_negative>},
      {"max-cache-ttl", "recordcache.max_ttl", Form::kSeconds, set_both_max_ttls},
      {"refresh-on-ttl-perc", "recordcache.refresh_on_ttl_perc", Form::kCount,
       [](Model& model, Values to) {
         model.prefetch = {.share = std::min(1.0, static_cast<double>(to[0]) / 100)};
       }},
      {"serve-stale-extensions", "recordcache.serve_stale_extensions", Form::kCount,
       [](Model& model, Values to) {
         model.stale_window = 30 * std::min<uint64_t>(to[0], kLongestTtl / 30);
       }},
      {"qname-minimization", "recursor.qname_minimization", Form::kSwitch, set_minimisation},
      {"root-nx-trust", "recursor.root_nx_trust", Form::kSwitch,
       [](Model& model, Values to) {
         if (model.recursion) model.recursion->root_denial_covers_tld = to[0] != 0;
       }},
      {"max-mthreads", "recursor.max_mthreads", Form::kCount, set_most_waiting},
      {"threads", "recursor.threads", Form::kCount, set_threads},
  };
}

constexpr PacketCache kPackets{
    .room = {"packets", eighths<8>}, .ttl = {.max = 3600, .servfail = 60}, .sizes = kPacketSizes};

}  // namespace

std::vector<Profile> pdns() {
  std::vector<Profile> rows{
      {.name = "pdns",
       .since = "4.0",
       .checked_version = "4.8.8",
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
       .configuration = lines,
       .settings = settings()}};
  add_later(rows, "4.9").model.packet_cache = {
      kPackets.room, {.max = 86400, .max_negative = 60, .servfail = 60}, 5, kPacketSizes};
  add_later(rows, "5.2").configuration = yaml_lines;
  return rows;
}

}  // namespace dnscachesim::replay::profile
