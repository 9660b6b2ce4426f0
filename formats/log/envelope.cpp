#include "formats/log/envelope.h"

#include "formats/log/headers.h"
#include "formats/log/json.h"

namespace dnscachesim::formats::log {
namespace {

// Of Docker, the journal, Fluent Bit, Google Cloud, Elastic, Vector, Loki, CloudWatch and Splunk.
constexpr auto kMessageKeys = std::to_array<std::string_view>(
    {"log", "MESSAGE", "message", "textPayload", "jsonPayload.message", "jsonPayload.MESSAGE",
     "jsonPayload.log", "line", "@message", "result._raw", "jsonPayload"});
constexpr auto kTimeKeys = std::to_array<std::string_view>(
    {"time", "__REALTIME_TIMESTAMP", "@timestamp", "timestamp", "date", "result._time"});
constexpr auto kHostKeys =
    std::to_array<std::string_view>({"kubernetes.pod_name", "resource.labels.pod_name", "_HOSTNAME",
                                     "host", "host.name", "hostname"});

// Only Google Cloud parses a line that is JSON, and keeps that in place of its text.
Json first_of(const JsonObject& object, std::span<const std::string_view> keys) {
  for (const std::string_view key : keys) {
    const Json value = object[key];
    if (value && !value.is_list() && (!value.is_object() || key == "jsonPayload")) return value;
  }
  return {};
}

void append_time(Json time, std::string& text) {
  if (time.is_text()) {
    text += time.text();
  } else if (const std::optional<double> count = time.number()) {
    std::array<char, 32> digits{};
    const auto [end, error] =
        std::to_chars(digits.begin(), digits.end(), *count, std::chars_format::fixed);
    if (error == std::errc()) text.append(digits.begin(), end);
  }
}

// rsyslog writes a tab as its octal code.
std::string_view restore_tabs(std::string_view text, std::string& restored) {
  constexpr std::string_view kTab = "#011";
  if (!contains(text, kTab)) return text;
  restored.clear();
  for (size_t at = 0; (at = text.find(kTab)) != kNotFound; text.remove_prefix(at + kTab.size()))
    restored.append(text.substr(0, at)) += '\t';
  return restored.append(text);
}

}  // namespace

Envelope::Envelope() : json_(std::make_unique<JsonLine>()) {}
Envelope::~Envelope() = default;

Line Envelope::open_layers(std::string_view text, Layers layers) {
  constexpr int kMostCollectors = 3;
  if (layers.escaped_tabs) text = restore_tabs(text, with_tabs_);
  Line line{text, text};
  take_headers_again(line);
  for (int i = 0; layers.json && i < kMostCollectors && unwrap_json(line); ++i) take_headers(line);
  return line;
}

// On a busy server, most lines have the headers of the one before.
void Envelope::take_headers_again(Line& line) {
  if (last_headers_.ends_with(": ") && take(line.message, last_headers_)) {
    line.host = last_host_;
    return;
  }
  take_headers(line);
  if (!line.text.substr(0, line.text.size() - line.message.size()).ends_with(": ")) return;
  last_headers_.assign(line.text.data(), line.message.data());
  last_host_ = line.host;
}

// The new text reads `TIME MESSAGE`, with the collector's time.
bool Envelope::unwrap_json(Line& line) {
  if (!line.message.ends_with('}') && !line.message.ends_with("},")) return false;
  const JsonObject object = json_->parse(line.message);
  const Json message = first_of(object, kMessageKeys);
  if (!message.is_text() && !message.is_object()) return false;
  const std::string_view host = first_of(object, kHostKeys).text();
  host_ = host.empty() ? line.host : host;

  text_ = line.text.substr(0, line.text.size() - line.message.size());
  if (const Json time = first_of(object, kTimeKeys)) {
    text_.clear();
    append_time(time, text_);
    text_ += ' ';
  }
  const size_t start = text_.size();
  if (message.is_object()) text_ += message.written();
  text_ += message.text();
  line = {text_, std::string_view(text_).substr(start), host_};
  return true;
}

}  // namespace dnscachesim::formats::log
