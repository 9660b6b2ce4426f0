// BIND's query and response logs:
//
//   client @0x1f 192.0.2.1#4321 (a.example): query: a.example IN A +E(0)D (192.0.2.53)
//   client @0x1f 192.0.2.1#4321 (a.example): response: a.example IN A NOERROR 1 0 1 +E(0)D (...)
#include "formats/log/fields.h"
#include "formats/log/parser.h"
#include "formats/log/text.h"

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
  if (take(text, "(")) entry.server = server.read(take_until(text, ')'));
  if (take(text, " [ECS ")) entry.subnet = parse_subnet(take_until(text, ']'));
}

class BindParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(std::string_view line, Output& output) override {
    constexpr std::string_view kMark = "client ";
    const size_t mark = find_last(line.substr(0, line.find('#')), kMark);
    if (mark == kNotFound) return false;
    std::string_view rest = line.substr(mark + kMark.size());
    if (rest.starts_with('@')) take_word(rest);
    const std::optional<Address> client = parse_address(take_until(rest, '#'));
    if (!client) return false;

    Entry entry;
    entry.client = *client;
    std::from_chars(rest.data(), rest.data() + rest.size(), entry.client_port);
    bool is_response = false;
    do {  // past the name in brackets and the view
      take_until(rest, ':');
      if (rest.empty()) return false;
      is_response = take(rest, " response: ");
    } while (!is_response && !take(rest, " query: "));

    const std::string_view name = take_word(rest);
    const std::string_view qclass = take_word(rest);
    const std::string_view type = take_word(rest);
    if (output.read_prefix_time(line.substr(0, mark), entry) &&
        output.read_question(name, type, qclass, entry) &&
        (!is_response || read_result(rest, entry, output))) {
      read_tail(rest, server_, entry);
      output.add(entry);
    }
    return true;
  }

 private:
  // The rcode and the counts of records. Each answer becomes a record with no data.
  bool read_result(std::string_view& text, Entry& entry, Output& output) {
    constexpr size_t kMostAnswers = 256;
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
    if (*rcode == wire::rcode::kNoError) {
      records_.assign(std::min(*answers, kMostAnswers), {.type = entry.type});
      entry.records = records_;
    }
    return true;
  }

  RepeatedAddress server_;
  std::vector<LoggedRecord> records_;
};

}  // namespace

std::unique_ptr<Parser> make_bind_parser() {
  return std::make_unique<BindParser>();
}

}  // namespace dnscachesim::formats::log
