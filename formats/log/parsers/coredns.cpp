// The default layout of CoreDNS's log plugin, after the time that a collector adds; and the older
// one, which has a time of its own:
//
//   [INFO] 192.0.2.1:4321 - 7 "A IN a.example. udp 29 false 512" NOERROR qr,rd,ra 68 0.0001s
//   192.0.2.1:4321 - [14/Mar/2026:10:00:01 +0000] 7 "A IN a.example. udp 29 false 512" NOERROR ...
#include "formats/log/parser.h"

namespace dnscachesim::formats::log {
namespace {

// All that follows the question.
bool read_exchange(std::string_view text, Entry& entry, Output& output) {
  entry.transport = parse_transport(take_word(text));
  take_word(text);
  entry.dnssec_ok = take_word(text) == "true";
  take_word(text);
  const std::string_view rcode_text = take_word(text);
  if (const std::string_view duration = last_word(text); duration.ends_with('s'))
    entry.wait_micros = parse_wait_micros(duration);
  const std::string_view flags = take_word(text);
  if (rcode_text == "-" || flags == "-") {  // no plugin wrote a reply, so the server sent a failure
    entry.make_response(wire::rcode::kServFail, Detail::kRcode);
    return true;
  }
  const std::optional<uint16_t> rcode = output.read_rcode(rcode_text);
  if (!rcode) return false;
  entry.make_response(*rcode, Detail::kRcode);
  entry.flags = wire::flag::kResponse | parse_flags(flags);
  return true;
}

// The last that follows a space. A header before it may have quotes too, and so may a name.
size_t find_opening_quote(std::string_view text) {
  for (size_t end = 0; (end = size_through_last(text, is('"'))) > 1;
       text = text.substr(0, end - 1)) {
    if (text[end - 2] == ' ') return end - 1;
  }
  return kNotFound;
}

class CoreDnsParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(const Line& line, Output& output) override {
    const std::string_view text = line.text;
    const size_t quote = find_opening_quote(text);
    if (quote == kNotFound) return false;
    const size_t dash = find_last(text.substr(0, quote), " - ");
    if (dash == kNotFound) return false;
    const std::string_view endpoint = last_word(text.substr(0, dash));
    const std::optional<Endpoint> client = parse_endpoint(endpoint);
    const std::string_view between = trim(text.substr(dash + 3, quote - dash - 3));
    const std::optional<uint16_t> id = to_number<uint16_t>(last_word(between));
    const bool has_own_time = between.starts_with('[');
    if (!client || !(id || has_own_time)) return false;

    std::string_view rest = text.substr(quote + 1);
    const std::string_view type = take_word(rest);
    const std::string_view qclass = take_word(rest);
    const std::string_view name = take_name(rest);
    if (!name.ends_with('.')) return false;
    Entry entry;
    entry.id = id.value_or(0);
    entry.client = client->address;
    entry.client_port = client->port;
    if (output.read_prefix_time(has_own_time ? between : text.substr(0, dash - endpoint.size()),
                                entry) &&
        output.read_question(name, type, qclass, entry) && read_exchange(rest, entry, output)) {
      output.add(entry);
    }
    return true;
  }

  std::string explain(const Line& line, const ReadOptions& /*options*/) const override {
    if (!contains(line.text, "CoreDNS-") && !contains(line.text, "] plugin/")) return {};
    return explain_no_queries("CoreDNS", "`log` in the Corefile, in its default layout");
  }

 private:
  // A space in a name follows a backslash.
  static std::string_view take_name(std::string_view& text) {
    const char* start = text.data();
    std::string_view word = take_until(text, ' ');
    while (word.ends_with('\\') && !text.empty()) word = take_until(text, ' ');
    return {start, word.data() + word.size()};
  }
};

}  // namespace

std::unique_ptr<Parser> make_coredns_parser() {
  return std::make_unique<CoreDnsParser>();
}

}  // namespace dnscachesim::formats::log
