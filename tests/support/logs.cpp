#include "support/logs.h"

#include "formats/log/open_log.h"
#include "support/decoded.h"
#include "support/memory_stream.h"

namespace dnscachesim::test {

std::vector<std::string> LogReading::lookups() const {
  std::vector<std::string> lines;
  for (const formats::Event& event : batch.events) {
    const wire::Message& message = event.message;
    if (!message.is_response() && !event.stands_for_lookup) continue;
    const Decoded decoded = decode(message.bytes());
    std::string line = decoded.question + " " + wire::type_to_text(message.qtype()) + " ";
    line += event.detail == formats::Detail::kQuestion ? "?" : wire::rcode_to_text(decoded.rcode);
    for (const std::string& record : decoded.outline()) line += ", " + record;
    if (event.logged_outcome == formats::LoggedOutcome::kHit) line += " (hit)";
    if (event.logged_outcome == formats::LoggedOutcome::kMiss) line += " (miss)";
    lines.push_back(line);
  }
  return lines;
}

int64_t LogReading::first_time_ms() const {
  return batch.events.at(0).time_ns / 1'000'000;
}

std::string prefixed(const std::string& prefix, const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += prefix + line + "\n";
  return text;
}

LogReading read_log(const std::string& text, const formats::ReadOptions& options) {
  constexpr size_t kBlockSize = 50'000;
  constexpr int64_t kMarch2026 = 1'773'000'000;
  formats::ByteStream stream = memory_stream(as_bytes(text), kBlockSize);
  LogReading reading{.log = {.year_anchor = kMarch2026}};
  if (const std::unique_ptr<formats::Reader> reader =
          formats::open_log(stream, options, reading.log)) {
    reading.format = reader->format();
    while (reader->read(reading.batch)) continue;
  }
  return reading;
}

}  // namespace dnscachesim::test
