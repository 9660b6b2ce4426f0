// The paths in DNS-collector's JSON. It is nested (`json`), or has dotted keys (`flat-json`) in
// which a list is spread over numbered keys or joined by `|`.
#pragma once

#include "formats/log/json_line.h"

namespace dnscachesim::formats::log {

enum class CollectorField : uint8_t {
  kClient,
  kServer,
  kClientPort,
  kServerPort,
  kTransport,
  kTime,
  kWait,
  kOperation,
  kIdentity,
  kUdpSize,
  kDnssecOk,
  kName,
  kType,
  kClass,
  kRcode,
  kId,
  kOpcode,
  kAnswerCount,
  kMalformed,
  kFlag,  ///< the key's number is its bit
  kOptionData,
  // In the rest, the key's group is the record's section.
  kSection,
  kRecord,  ///< the next item of an array
  // In the rest, the key's number is the item's index, `kCurrentItem` or `kJoinedItems`.
  kRecordName,
  kRecordType,
  kRecordData,
  kRecordTtl,
};

constexpr uint16_t kMostItems = 4096;  ///< of one list; no message holds more records
constexpr uint16_t kCurrentItem = kMostItems;
constexpr uint16_t kJoinedItems = kMostItems + 1;

std::optional<JsonKey> find_collector_key(std::string_view path);

}  // namespace dnscachesim::formats::log
