#include "replay/resolver/profiles/configuration.h"

#include <fmt/format.h>

#include <algorithm>

namespace dnscachesim::replay::configuration {
namespace {

constexpr uint64_t kKib = 1024;
constexpr uint64_t kMib = 1024 * kKib;

// At least one.
uint64_t units_for(uint64_t amount, uint64_t unit) {
  return std::max<uint64_t>(1, (amount + unit - 1) / unit);
}

// Shards split the capacity equally, and the remainder is lost.
uint64_t whole_shards(uint64_t entries, uint64_t shards) {
  return units_for(entries, shards) * shards;
}

std::string with_suffix(uint64_t bytes) {
  return bytes < 32 * kMib ? fmt::format("{}k", units_for(bytes, kKib))
                           : fmt::format("{}m", units_for(bytes, kMib));
}

uint64_t pdns_entries(const CacheSize& size) {
  return whole_shards(size.entries, 1024);
}

}  // namespace

// A message is lost with any of its RRsets, so they get all the room that those held need.
Lines unbound(const CacheSize& size) {
  const uint64_t messages = size.bytes.setting;
  const uint64_t rrsets = std::max(size.bytes.reported, 2 * messages) - messages;
  return {"server:", "  msg-cache-size: " + with_suffix(messages),
          "  rrset-cache-size: " + with_suffix(rrsets)};
}

// BIND raises a smaller size to 2 MiB.
Lines bind(const CacheSize& size) {
  return {fmt::format("max-cache-size {};", with_suffix(std::max(size.bytes.setting, 2 * kMib)))};
}

Lines pdns(const CacheSize& size) {
  return {fmt::format("max-cache-entries={}", pdns_entries(size)),
          fmt::format("max-packetcache-entries={}", pdns_entries(size))};
}

Lines pdns_yaml(const CacheSize& size) {
  const std::string limit = fmt::format("  max_entries: {}", pdns_entries(size));
  return {"recordcache:", limit, "packetcache:", limit};
}

Lines knot(const CacheSize& size) {
  return {fmt::format("cache.size = {} * MB", units_for(size.bytes.setting, kMib))};
}

Lines knot_yaml(const CacheSize& size) {
  return {"cache:", fmt::format("  size-max: {}M", units_for(size.bytes.setting, kMib))};
}

Lines dnsdist(const CacheSize& size) {
  return {
      fmt::format(R"(getPool(""):setCache(newPacketCache({})))", whole_shards(size.entries, 20))};
}

// CoreDNS raises a smaller pool to 1,024 entries.
Lines coredns(const CacheSize& size) {
  const uint64_t entries = std::max<uint64_t>(1024, whole_shards(size.entries, 256));
  return {"cache {", fmt::format("  success {}", entries), fmt::format("  denial {}", entries),
          "}"};
}

}  // namespace dnscachesim::replay::configuration
