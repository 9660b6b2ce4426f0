#include "formats/log/dns_collector_keys.h"

namespace dnscachesim::formats::log {
namespace {

using enum CollectorField;

// In the order of `CollectorField`.
constexpr auto kPaths = std::to_array<std::string_view>(
    {"network.query-ip", "network.response-ip", "network.query-port", "network.response-port",
     "network.protocol", "dnstap.timestamp-rfc3339ns", "dnstap.latency", "dnstap.operation",
     "dnstap.identity", "edns.udp-size", "edns.dnssec-ok", "dns.qname", "dns.qtype", "dns.qclass",
     "dns.rcode", "dns.id", "dns.opcode", "dns.ancount", "dns.malformed-packet"});
static_assert(kPaths.size() == static_cast<size_t>(kFlag));

JsonKey key_for(CollectorField field, uint8_t section, uint16_t number = 0) {
  return {static_cast<uint8_t>(field), section, number};
}

// Takes what stands between the names of a list and of an item's field.
std::optional<uint16_t> take_item(std::string_view& path) {
  if (take(path, "[].")) return kCurrentItem;
  if (!take(path, ".") || path.empty()) return std::nullopt;
  if (!is_digit(path[0])) return kJoinedItems;
  const uint16_t index = to_number<uint16_t>(take_until(path, '.')).value_or(kMostItems);
  return index < kMostItems ? std::optional(index) : std::nullopt;
}

std::optional<JsonKey> find_record_key(std::string_view path) {
  constexpr std::array<std::string_view, 3> kSections{"an", "ns", "ar"};
  uint8_t section = 0;
  while (section < kSections.size() && !take(path, kSections[section])) ++section;
  if (section == kSections.size()) return std::nullopt;
  if (path.empty()) return key_for(kSection, section);
  if (path == "[]") return key_for(kRecord, section);
  const std::optional<uint16_t> item = take_item(path);
  if (!item || path.find_first_of(".[") != kNotFound) return std::nullopt;
  // A joined list has these in the plural.
  if (path.starts_with("name")) return key_for(kRecordName, section, *item);
  if (path.starts_with("rdatatype")) return key_for(kRecordType, section, *item);
  if (path.starts_with("rdata")) return key_for(kRecordData, section, *item);
  if (path.starts_with("ttl")) return key_for(kRecordTtl, section, *item);
  return std::nullopt;
}

}  // namespace

std::optional<JsonKey> find_collector_key(std::string_view path) {
  if (take(path, "dns.flags.")) return key_for(kFlag, 0, flag_named(path));
  if (take(path, "dns.resource-records.")) return find_record_key(path);
  if (!take(path, "edns.options")) return find_in(kPaths, path);
  if (!take_item(path) || !path.starts_with("data")) return std::nullopt;
  return key_for(kOptionData, 0);
}

}  // namespace dnscachesim::formats::log
