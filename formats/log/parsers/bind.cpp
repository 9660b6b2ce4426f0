// BIND's query and response logs:
//
//   client @0x1f 192.0.2.1#4321 (a.example): query: a.example IN A +E(0)D (192.0.2.53)
//   client @0x1f 192.0.2.1#4321 (a.example): response: a.example IN A NOERROR 1 0 1 +E(0)D (...)
//
// Other categories, if they go to the same file, tell of queries that never reached the cache:
//
//   client @0x1f 192.0.2.1#4321 (a.example): query (cache) 'a.example/A/IN' denied
//   client @0x1f 192.0.2.1#4321 (a.example): rpz QNAME NXDOMAIN rewrite a.example/A/IN via ...
#include "formats/log/parsers/bind.h"

namespace dnscachesim::formats::log {
namespace {

// The flags, the server's address and the client subnet, which end both kinds of line.
void read_tail(std::string_view text, RepeatedAddress& server, Entry& entry) {
  entry.transport = Transport::kUdp;
  for (const char flag : take_word(text)) {
    if (flag == '-') entry.set_flag(wire::flag::kRecursionDesired, false);
    if (flag == 'C') entry.set_flag(wire::flag::kCheckingDisabled, true);
    if (flag == 'D') entry.dnssec_ok = true;
    if (flag == 'T') entry.transport = Transport::kStream;
  }
  if (take(text, "(")) {
    std::string_view endpoint = take_until(text, ')');
    entry.server = server.read(take_until(endpoint, '#'));
    entry.server_port = to_number<uint16_t>(endpoint).value_or(0);
  }
  if (take(text, " [ECS ")) entry.subnet = parse_subnet(take_until(text, ']'));
}

[[gnu::noinline]] bool read_local(std::string_view text, Entry& entry, Output& output) {
  if (std::string_view rest = text; take_through(rest, " query (cache) '")) {
    if (!contains(rest, "' denied")) return false;
    text = take_until(rest, '\'');
  } else if (take_through(text, " rpz ") && take_local_policy(text)) {
    text = take_word(text);
  } else {
    return false;
  }
  entry.name = take_until(text, '/');
  entry.type = parse_type(take_until(text, '/')).value_or(0);
  output.skip_local(entry);
  return true;
}

class BindParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(const Line& line, Output& output) override {
    const std::optional<BindLine> parts = split_bind_line(line.text);
    if (!parts) return false;
    Entry entry;
    entry.client = parts->client;
    entry.client_port = parts->client_port;
    std::string_view rest = parts->rest;
    const bool is_query = take_through(rest, " query: ");
    if (!is_query && !take_through(rest, " response: "))
      return has_lookups_ && read_local(rest, entry, output);

    const std::string_view name = take_word(rest);
    const std::string_view qclass = take_word(rest);
    const std::string_view type = take_word(rest);
    if (rest.starts_with("response:")) return false;  // Infoblox's
    has_lookups_ = true;
    if (output.read_prefix_time(parts->prefix, entry) &&
        output.read_question(name, type, qclass, entry) &&
        (is_query || read_result(rest, entry, output))) {
      read_tail(rest, server_, entry);
      output.add(entry);
    }
    return true;
  }

  std::string explain(const Line& line, const ReadOptions& /*options*/) const override {
    if (!contains(line.text, "named[") && !contains(line.text, "starting BIND")) return {};
    return explain_no_queries("BIND", "`querylog yes;` or `rndc querylog on`");
  }

 private:
  // The rcode and the counts of records.
  bool read_result(std::string_view& text, Entry& entry, Output& output) {
    const std::optional<uint16_t> rcode = output.read_rcode(take_word(text));
    if (!rcode) return false;
    const std::string_view count = take_word(text);
    const std::optional<size_t> answers = to_number<size_t>(count);
    if (!answers) {
      output.reject("count of records", count);
      return false;
    }
    take_word(text);
    take_word(text);
    entry.make_response(*rcode, Detail::kRecords);
    set_counted_answers(*answers, 0, records_, entry);
    return true;
  }

  bool has_lookups_ = false;  // denials are logged even while queries are not
  RepeatedAddress server_;
  std::vector<LoggedRecord> records_;
};

}  // namespace

std::optional<BindLine> split_bind_line(std::string_view text) {
  constexpr std::string_view kMark = "client ";
  const size_t mark = find_last(text.substr(0, text.find('#')), kMark);
  if (mark == kNotFound) return std::nullopt;
  BindLine line{.prefix = text.substr(0, mark), .rest = text.substr(mark + kMark.size())};
  if (line.rest.starts_with('@')) take_word(line.rest);
  const std::optional<Address> client = parse_address(take_until(line.rest, '#'));
  if (!client) return std::nullopt;
  line.client = *client;
  std::from_chars(line.rest.data(), line.rest.data() + line.rest.size(), line.client_port);
  return line;
}

bool take_through(std::string_view& text, std::string_view label) {
  for (std::string_view rest = text; !rest.empty();) {
    take_until(rest, ':');
    if (!take(rest, label)) continue;
    text = rest;
    return true;
  }
  return false;
}

// The other triggers look at an answer from the cache.
bool take_local_policy(std::string_view& text) {
  const std::string_view trigger = take_word(text);
  const std::string_view policy = take_word(text);
  return (trigger == "QNAME" || trigger == "CLIENT-IP") && policy != "PASSTHRU" &&
         take(text, "rewrite ");
}

std::unique_ptr<Parser> make_bind_parser() {
  return std::make_unique<BindParser>();
}

}  // namespace dnscachesim::formats::log
