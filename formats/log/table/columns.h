// What the columns of a table can hold, and the headings that say so.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dnscachesim::formats::log {

enum class Column : uint8_t {
  kTime,
  kName,
  kType,
  kTtl,
  kRcode,
  kClient,
  kDate,
  kClass,
  kTtls,
  kSoaMinimum,
  kAnswerCount,
  kWait,
  kCached,
  kOutcome,
  kServer,
  kQr,
  kId,
  kOpcode,
  kTruncated,
  kRecursionDesired,
  kRecursionAvailable,
  kIcmp,
  // A packet has each of these under one of two headings, as in `ip.src` and `ipv6.src`.
  kSource,
  kDestination,
  kSourcePort,
  kDestinationPort,
};

constexpr size_t kColumnCount = static_cast<size_t>(Column::kDestinationPort) + 1;

struct ColumnMatch {
  Column column;
  size_t rank = 0;             ///< among the column's headings; a lower one is preferred
  std::optional<double> unit;  ///< in seconds, if the heading says
};

/// In any letter case and punctuation.
std::optional<ColumnMatch> column_headed(std::string_view heading);

/// As `--columns` names it, perhaps with a unit, as in `wait_ms`.
std::optional<ColumnMatch> column_named(std::string_view name);
std::string name_of(Column column);
std::vector<std::string> column_names();

}  // namespace dnscachesim::formats::log
