// Unbound's log-queries and log-replies. With log-tag-queryreply, `query:` and `reply:` stand in
// place of `info:`.
//
//   [1773482401] unbound[7:0] info: 192.0.2.1 a.example. A IN
//   [1773482401] unbound[7:0] info: 192.0.2.1 a.example. A IN NOERROR 0.000000 1 61
//
// A local answer looks like a hit. With log-local-actions or rpz-log, a line before it tells:
//
//   info: example. always_nxdomain 192.0.2.1@4321 a.example. A IN
//   info: rpz: applied [policy] a.example. rpz-nxdomain 192.0.2.1@4321 a.example. A IN
#include "formats/log/parser.h"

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

// Other kinds of zone, and policies that look at an answer, may go on to the cache.
bool answers_locally(std::string_view cause) {
  const std::string_view action = last_word(cause);
  if (cause.starts_with("rpz: ")) {
    const bool saw_answer = contains(cause, " nsdname ") || contains(cause, " nsip ") ||
                            contains(cause, " response-ip ");
    return !saw_answer && (action == "rpz-nxdomain" || action == "rpz-nodata" ||
                           action == "rpz-drop" || action == "rpz-local-data");
  }
  return action == "static" || action.ends_with("refuse") || action.ends_with("redirect") ||
         action.ends_with("deny") ||
         (action.starts_with("always_") && action != "always_transparent");
}

[[gnu::noinline]] bool read_local_action(std::string_view text, Output& output) {
  const size_t at = text.find('@');
  if (at == kNotFound) return false;
  const std::string_view address = last_word(text.substr(0, at));
  const std::optional<Address> client = parse_address(address);
  if (!client || !answers_locally(trim(text.substr(0, at - address.size())))) return false;
  text.remove_prefix(at);
  take_word(text);
  Entry entry;
  entry.client = *client;
  entry.name = take_word(text);
  entry.type = parse_type(take_word(text)).value_or(0);
  output.skip_local(entry);
  return true;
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
  [[gnu::flatten]] bool parse(const Line& line, Output& output) override {
    const size_t tag = find_tag(line.text);
    if (tag == kNotFound) return false;
    std::string_view rest = line.text.substr(tag + 1);
    const std::optional<Address> client = parse_address(take_word(rest));
    if (!client) return read_local_action(line.text.substr(tag + 1), output);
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
    if (output.read_prefix_time(line.text.substr(0, tag), entry) &&
        output.read_question(name, type, qclass, entry) &&
        (rest.empty() || read_reply(rest, entry, output))) {
      output.add(entry);
    }
    return true;
  }

  std::string explain(const Line& line, const ReadOptions& /*options*/) const override {
    if (!contains(line.text, "unbound[") && !contains(line.text, "unbound: ")) return {};
    return explain_no_queries("Unbound", "`log-replies: yes` or `log-queries: yes`");
  }
};

}  // namespace

std::unique_ptr<Parser> make_unbound_parser() {
  return std::make_unique<UnboundParser>();
}

}  // namespace dnscachesim::formats::log
