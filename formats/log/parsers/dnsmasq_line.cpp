#include "formats/log/parsers/dnsmasq_line.h"

namespace dnscachesim::formats::log {
namespace {

using Verb = DnsmasqLine::Verb;

Verb verb_of(std::string_view word) {
  if (word.starts_with("query[")) return Verb::kQuery;
  if (word == "forwarded") return Verb::kForwarded;
  if (word == "reply") return Verb::kReply;
  if (word == "cached") return Verb::kCached;
  if (word == "cached-stale") return Verb::kStale;
  return word == "validation" ? Verb::kValidation : Verb::kLocal;
}

// `SERIAL ADDRESS/PORT`, where `word` is the serial.
bool take_serial(std::string_view word, std::string_view& rest, DnsmasqLine& line) {
  const std::optional<uint32_t> serial = to_number<uint32_t>(word);
  if (!serial) return false;
  std::string_view after = rest;
  std::string_view endpoint = take_word(after);
  take_until(endpoint, '/');
  const std::optional<uint16_t> port = to_number<uint16_t>(endpoint);
  if (!port) return false;
  line.serial = *serial;
  line.client_port = *port;
  rest = after;
  return true;
}

bool split_at(size_t at, std::string_view joint, std::string_view text, DnsmasqLine& line) {
  if (at == kNotFound) return false;
  line.name = text.substr(0, at);
  line.value = text.substr(at + joint.size());
  return true;
}

bool read_object(std::string_view text, DnsmasqLine& line) {
  if (line.verb == Verb::kQuery) return split_at(find_last(text, " from "), " from ", text, line);
  if (line.verb == Verb::kForwarded) return split_at(find_last(text, " to "), " to ", text, line);
  if (text == "is truncated") return split_at(0, "is ", text, line);
  if (!split_at(text.find(" is "), " is ", text, line)) return false;
  const bool is_error = line.name == "error" && line.verb == Verb::kReply &&
                        line.value != "NXDOMAIN" && !line.value.starts_with("NODATA");
  if (is_error || (line.name == "result" && line.verb == Verb::kValidation)) line.name = {};
  return true;
}

}  // namespace

[[gnu::flatten]] std::optional<DnsmasqLine> split_dnsmasq_line(const Line& whole) {
  DnsmasqLine line;
  const char* body = nullptr;
  std::string_view source = whole.message;
  for (std::string_view rest = whole.message; !rest.empty();) {
    std::string_view word = take_word(rest);
    if (word == "is") break;
    if (word == "UDP" || word == "TCP") line.transport = parse_transport(word);
    if (body == nullptr && take_serial(word, rest, line)) {
      body = word.data();
      source = rest;
    }
    line.verb = verb_of(word);
    if (line.verb == Verb::kLocal) continue;
    line.prefix = {whole.text.data(), body != nullptr ? body : word.data()};
    if (take(word, "query[")) {
      take(word, "type=");  // for a type that dnsmasq has no name for
      line.type = take_until(word, ']');
    }
    source = rest;
    break;
  }
  return read_object(source, line) ? std::optional(line) : std::nullopt;
}

}  // namespace dnscachesim::formats::log
