// The default layout of CoreDNS's log plugin, after the time that a collector adds:
//
//   [INFO] 192.0.2.1:4321 - 7 "A IN a.example. udp 29 false 512" NOERROR qr,rd,ra 68 0.0001s
#include "formats/log/fields.h"
#include "formats/log/parser.h"
#include "formats/log/text.h"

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
    entry.wait_micros = parse_wait_micros(duration.substr(0, duration.size() - 1));
  if (rcode_text == "-") {  // no plugin wrote a reply, so the server sent a failure
    entry.make_response(wire::rcode::kServFail, Detail::kRcode);
    return true;
  }
  const std::optional<uint16_t> rcode = output.read_rcode(rcode_text);
  if (!rcode) return false;
  entry.make_response(*rcode, Detail::kRcode);
  entry.flags = wire::flag::kResponse;
  for (std::string_view names = take_word(text); !names.empty();) {
    entry.set_flag(flag_named(take_until(names, ',')), true);
  }
  return true;
}

class CoreDnsParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(std::string_view line, Output& output) override {
    const size_t quote = line.find('"');
    if (quote == kNotFound || line.find('"', quote + 1) == kNotFound) return false;
    const size_t dash = find_last(line.substr(0, quote), " - ");
    if (dash == kNotFound) return false;
    const std::string_view endpoint = last_word(line.substr(0, dash));
    const size_t colon = find_last(endpoint, ":");
    const std::optional<Address> client = parse_address(endpoint.substr(0, colon));
    std::string_view between = line.substr(dash + 3);
    const std::optional<uint16_t> id = to_number<uint16_t>(take_word(between));
    if (colon == kNotFound || !client || !id) return false;

    std::string_view rest = line.substr(quote + 1);
    const std::string_view type = take_word(rest);
    const std::string_view qclass = take_word(rest);
    const std::string_view name = take_word(rest);
    if (!name.ends_with('.')) return false;
    Entry entry;
    entry.id = *id;
    entry.client = *client;
    entry.client_port = to_number<uint16_t>(endpoint.substr(colon + 1)).value_or(0);
    if (output.read_prefix_time(line.substr(0, dash - endpoint.size()), entry) &&
        output.read_question(name, type, qclass, entry) && read_exchange(rest, entry, output)) {
      output.add(entry);
    }
    return true;
  }
};

}  // namespace

std::unique_ptr<Parser> make_coredns_parser() {
  return std::make_unique<CoreDnsParser>();
}

}  // namespace dnscachesim::formats::log
