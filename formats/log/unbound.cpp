// Unbound's log-queries and log-replies. With log-tag-queryreply, `query:` and `reply:` stand in
// place of `info:`.
//
//   [1773482401] unbound[7:0] info: 192.0.2.1 a.example. A IN
//   [1773482401] unbound[7:0] info: 192.0.2.1 a.example. A IN NOERROR 0.000000 1 61
#include "formats/log/fields.h"
#include "formats/log/parser.h"
#include "formats/log/text.h"

namespace dnscachesim::formats::log {
namespace {

// Where the tag that precedes the message ends, at its colon.
size_t find_tag(std::string_view line) {
  for (size_t colon = line.find(':'); colon != kNotFound; colon = line.find(':', colon + 1)) {
    const std::string_view before = line.substr(0, colon);
    if (before.ends_with("info") || before.ends_with("query") || before.ends_with("reply")) {
      return colon;
    }
  }
  return kNotFound;
}

// `[PID:THREAD]` differs from line to line, which would have the same time read again.
std::string_view without_thread(std::string_view prefix) {
  const size_t bracket = find_last(prefix, "[");
  const bool follows_program =
      bracket != kNotFound && prefix.substr(0, bracket).ends_with("unbound");
  return follows_program && prefix.find(": ", bracket) == kNotFound ? prefix.substr(0, bracket)
                                                                    : prefix;
}

// The rcode, the time taken, whether the cache answered, the size and perhaps the transport.
bool read_reply(std::string_view text, Entry& entry, Output& output) {
  const std::optional<uint16_t> rcode = output.read_rcode(take_word(text));
  if (!rcode) return false;
  entry.make_response(*rcode, Detail::kRcode);
  entry.wait_micros = parse_wait_micros(take_word(text));
  const std::string_view cached = take_word(text);
  if (cached == "1") entry.outcome = LoggedOutcome::kHit;
  if (cached == "0") entry.outcome = LoggedOutcome::kMiss;
  take_word(text);
  if (take(text, "on ")) entry.transport = parse_transport(take_word(text));
  return true;
}

class UnboundParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(std::string_view line, Output& output) override {
    const size_t tag = find_tag(line);
    if (tag == kNotFound) return false;
    std::string_view rest = line.substr(tag + 1);
    const std::optional<Address> client = parse_address(take_word(rest));
    if (!client) return false;
    const std::string_view name = take_word(rest);
    const std::string_view type = take_word(rest);
    const std::string_view qclass = take_word(rest);
    if (name == "-" && type == "-") {
      output.skip(Skip::kNoQuestion);
      return true;
    }
    if (!name.ends_with('.') && !(wire::type_from_text(type) && wire::class_from_text(qclass))) {
      return false;
    }

    Entry entry;
    entry.client = *client;
    if (output.read_prefix_time(without_thread(line.substr(0, tag)), entry) &&
        output.read_question(name, type, qclass, entry) &&
        (rest.empty() || read_reply(rest, entry, output))) {
      output.add(entry);
    }
    return true;
  }
};

}  // namespace

std::unique_ptr<Parser> make_unbound_parser() {
  return std::make_unique<UnboundParser>();
}

}  // namespace dnscachesim::formats::log
