#include "formats/log/envelope.h"

#include "formats/log/json_line.h"

namespace dnscachesim::formats::log {

Envelope::Envelope() : json_(std::make_unique<JsonLine>()) {}
Envelope::~Envelope() = default;

std::optional<std::string_view> Envelope::unwrap(std::string_view line) {
  const std::optional<JsonObject> object =
      line.starts_with('{') ? json_->parse(line) : std::nullopt;
  if (!object) return std::nullopt;
  std::string_view time;
  std::string_view program;
  std::string_view message;
  for (const auto [key, value] : *object) {
    if (key == "log" || key == "MESSAGE" || key == "message") {
      message = trim(text_of(value));
    } else if (key == "time" || key == "__REALTIME_TIMESTAMP" || key == "@timestamp" ||
               key == "timestamp") {
      time = text_of(value);
    } else if (key == "SYSLOG_IDENTIFIER") {
      program = text_of(value);
    }
  }
  if (message.empty()) return std::nullopt;
  text_.assign(time).append(" ");
  if (!program.empty()) text_.append(program).append(": ");
  return text_.append(message);
}

}  // namespace dnscachesim::formats::log
