// What `inspect --dump` prints, with tabs between the fields:
//
//   1773482401.250000 192.0.2.1 192.0.2.53 udp a.example. IN A NOERROR rd,ra 2 600 61
#include "formats/log/parser.h"

namespace dnscachesim::formats::log {
namespace {

class DumpParser final : public Parser {
 public:
  bool parse(const Line& line, Output& output) override {
    std::array<std::string_view, 12> fields;
    std::string_view rest = line.message;
    for (std::string_view& field : fields) field = take_until(rest, '\t');
    const auto& [time, client, server, transport, name, qclass, type, rcode_text, flags, count,
                 ttl_text, size] = fields;
    const std::optional<uint16_t> answers = to_number<uint16_t>(count);
    const bool has_transport = transport == "udp" || transport == "tcp" || transport == "-";
    if (!rest.empty() || !has_transport || !answers || !to_number<uint16_t>(size)) return false;

    Entry entry;
    if (!output.read_time(time, entry) || !output.read_question(name, type, qclass, entry))
      return true;
    const std::optional<uint16_t> rcode = output.read_rcode(rcode_text);
    if (!rcode) return true;
    entry.client = address_or_unknown(client);
    entry.server = server_.read(server);
    entry.transport = parse_transport(transport);
    entry.make_response(*rcode, Detail::kRecords);
    entry.flags = wire::flag::kResponse | parse_flags(flags);
    entry.dnssec_ok = flags.ends_with("do");
    set_counted_answers(*answers, 0, records_, entry);
    if (const std::optional<uint32_t> ttl = to_number<uint32_t>(ttl_text))
      set_lifetime(*ttl, *answers, records_, entry);
    output.add(entry);
    return true;
  }

 private:
  RepeatedAddress server_;
  std::vector<LoggedRecord> records_;
};

}  // namespace

std::unique_ptr<Parser> make_dump_parser() {
  return std::make_unique<DumpParser>();
}

}  // namespace dnscachesim::formats::log
