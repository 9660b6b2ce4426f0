#include "formats/log/envelope.h"

namespace dnscachesim::formats::log {
namespace {

enum Field : uint8_t { kTime, kProgram, kMessage, kFieldCount };

std::optional<JsonKey> find_key(std::string_view path) {
  if (path == "log" || path == "MESSAGE" || path == "message") return JsonKey{kMessage};
  if (path == "time" || path == "__REALTIME_TIMESTAMP" || path == "@timestamp" ||
      path == "timestamp") {
    return JsonKey{kTime};
  }
  return path == "SYSLOG_IDENTIFIER" ? std::optional(JsonKey{kProgram}) : std::nullopt;
}

}  // namespace

Envelope::Envelope() : json_(find_key) {}

std::optional<std::string_view> Envelope::unwrap(std::string_view line) {
  if (!line.starts_with('{') || !json_.parse(line)) return std::nullopt;
  std::array<std::string_view, kFieldCount> fields;
  for (const auto& [key, value] : json_.members()) fields[key.field] = value.text();
  if (fields[kMessage].empty()) return std::nullopt;
  text_.assign(fields[kTime]).append(" ");
  if (!fields[kProgram].empty()) text_.append(fields[kProgram]).append(": ");
  return text_.append(fields[kMessage]);
}

}  // namespace dnscachesim::formats::log
