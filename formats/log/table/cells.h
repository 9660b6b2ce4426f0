// Values as tables spell them, in any country.
#pragma once

#include "formats/log/output.h"

namespace dnscachesim::formats::log {

/// Empty, or a mark such as `-` or `NULL`.
bool is_missing(std::string_view cell);

/// The least of a list such as `300,60`.
std::optional<uint32_t> parse_ttl_list(std::string_view cell);
/// A number that may have grouped digits or decimals, or else a list. Throws `Ambiguous`.
std::optional<uint32_t> read_ttl(std::string_view cell, char separator, Output& output);

/// 0 if it cannot be read; the first such cell is noted.
uint32_t read_wait_micros(std::string_view cell, double unit_seconds, char separator,
                          Output& output);

/// Throws `Ambiguous` if a time could be a spreadsheet's count of days.
void refuse_serial_date(std::string_view cell);

/// What a word such as `Cached`, `RESOLVED` or `blocked` says of a lookup.
enum class Fate : uint8_t { kUnknown, kHit, kMiss, kLocal };
Fate fate_named(std::string_view cell);

}  // namespace dnscachesim::formats::log
