// One JSON object on a line, and its values read leniently: exporters turn numbers into text.
#pragma once

#include <simdjson.h>

#include "formats/log/parser.h"
#include "formats/log/text.h"

namespace dnscachesim::formats::log {

using JsonValue = simdjson::dom::element;
using JsonObject = simdjson::dom::object;
using JsonArray = simdjson::dom::array;

class JsonLine {
 public:
  /// The object in `line`, which a collector's prefix may precede and a comma follow. It lasts
  /// until the next call.
  std::optional<JsonObject> parse(std::string_view line) {
    const size_t first = line.find('{');
    const size_t last = line.rfind('}');
    if (first == kNotFound || last == kNotFound || last < first) return std::nullopt;
    JsonObject object;
    if (parser_.parse(&line[first], last + 1 - first).get(object) != simdjson::SUCCESS) {
      return std::nullopt;
    }
    return object;
  }

 private:
  simdjson::dom::parser parser_;
};

/// Without blanks around it. Empty unless `value` is a string.
inline std::string_view text_of(JsonValue value) {
  std::string_view text;
  return value.get(text) == simdjson::SUCCESS ? trim(text) : std::string_view();
}

inline std::optional<double> number_of(JsonValue value) {
  double number = 0;
  if (value.get(number) == simdjson::SUCCESS) return number;
  return to_number<double>(text_of(value));
}

inline std::optional<uint16_t> uint16_of(JsonValue value) {
  const std::optional<double> number = number_of(value);
  if (!number || !(*number >= 0 && *number <= UINT16_MAX)) return std::nullopt;
  return static_cast<uint16_t>(*number);
}

inline bool is_true(JsonValue value) {
  bool truth = false;
  if (value.get(truth) == simdjson::SUCCESS) return truth;
  return text_of(value) == "true" || text_of(value) == "T" || number_of(value) == 1;
}

/// Calls `visit(item)` for each item, if `value` is an array.
template <typename Visitor>
void for_each_item(JsonValue value, Visitor visit) {
  JsonArray array;
  if (value.get(array) != simdjson::SUCCESS) return;
  for (const JsonValue item : array) visit(item);
}

/// Calls `visit(key, member)` for each member. False if `value` is no object.
template <typename Visitor>
bool for_each_member(JsonValue value, Visitor visit) {
  JsonObject object;
  if (value.get(object) != simdjson::SUCCESS) return false;
  for (const auto [key, member] : object) visit(key, member);
  return true;
}

/// A time as text or as a number; `value` is empty if the object has none.
inline bool read_json_time(const std::optional<JsonValue>& value, Entry& entry, Output& output) {
  if (value && value->is_number()) return output.read_time(number_of(*value).value_or(-1), entry);
  return output.read_time(value ? text_of(*value) : std::string_view(), entry);
}

/// For a line that is no JSON object. If it has the format's `key` it is damaged, and is claimed.
inline bool reject_if_has(std::string_view key, std::string_view line, Output& output) {
  if (!contains(line, key)) return false;
  output.reject("JSON object", line);
  return true;
}

}  // namespace dnscachesim::formats::log
