// The values of a JSON log, read leniently: exporters turn numbers into text.
#pragma once

#include "formats/log/fields.h"
#include "formats/log/output.h"
#include "formats/log/text.h"

namespace dnscachesim::formats::log {

enum class JsonType : uint8_t { kString, kNumber, kTrue, kFalse, kNull, kArray, kObject };

struct JsonValue {
  /// A string without its escapes, or a number as it is written. Empty for the other types.
  std::string_view content;
  JsonType type = JsonType::kNull;

  bool is_string() const { return type == JsonType::kString; }
  bool is_number() const { return type == JsonType::kNumber; }

  /// Without blanks around it. Empty unless this is a string.
  std::string_view text() const { return is_string() ? trim(content) : std::string_view(); }
  std::optional<double> number() const { return to_number<double>(trim(content)); }
  Address address() const { return address_or_unknown(text()); }

  std::optional<uint16_t> uint16() const {
    if (const std::optional<uint16_t> plain = to_number<uint16_t>(content)) return *plain;
    const double value = number().value_or(-1);
    if (!(value >= 0 && value <= UINT16_MAX)) return std::nullopt;
    return static_cast<uint16_t>(value);
  }

  bool is_true() const {
    if (content.empty()) return type == JsonType::kTrue;
    return content != "0" && (text() == "true" || text() == "T" || number() == 1);
  }
};

/// A time as text or as a number; a number is rounded to microseconds.
inline bool read_json_time(const JsonValue& value, Entry& entry, Output& output) {
  if (!value.is_number()) return output.read_time(value.text(), entry);
  // The clock reads text much faster, where that gives the same.
  constexpr size_t kWholeDigits = 10, kMostDecimals = 6;
  const std::string_view digits = value.content;
  const bool needs_no_rounding = size_before(digits, is('.')) == kWholeDigits && digits[0] != '-' &&
                                 digits.size() <= kWholeDigits + 1 + kMostDecimals;
  return needs_no_rounding ? output.read_time(digits, entry)
                           : output.read_time(value.number().value_or(-1), entry);
}

/// For a line that is no JSON object. If it has the format's `key` it is damaged, and is claimed.
inline bool reject_if_has(std::string_view key, std::string_view line, Output& output) {
  if (!contains(line, key)) return false;
  output.reject("JSON object", line);
  return true;
}

}  // namespace dnscachesim::formats::log
