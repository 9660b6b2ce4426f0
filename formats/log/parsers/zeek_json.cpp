// Zeek's dns.log as JSON, in which fields that are unset are left out.
#include "formats/log/json.h"
#include "formats/log/parser.h"
#include "formats/log/parsers/zeek_row.h"

namespace dnscachesim::formats::log {
namespace {

constexpr std::string_view kZeekMark = "\"trans_id\"";

class ZeekJsonParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(const Line& line, Output& output) override {
    const JsonObject json = json_.parse(line.message);
    if (!json) return reject_if_has(kZeekMark, line.message, output);
    const Json time = json["ts"];
    if (!time) return false;
    row_.clear();
    read_ends(json);
    const Json id = json["trans_id"];
    row_.entry.id = id.uint16().value_or(0);
    read_message(json);
    if (!id && !(row_.query && row_.qtype)) return false;
    if (output.admits_port(row_.entry.server_port) && read_json_time(time, row_.entry, output))
      row_.add_to(output);
    return true;
  }

  std::string explain(const Line& line, const ReadOptions& /*options*/) const override {
    return explain_json(kZeekMark, line.message);
  }

 private:
  void read_ends(const JsonObject& json) {
    // Some collectors allow no dot in a key.
    const auto either = [&](std::string_view key, std::string_view other) {
      const Json value = json[key];
      return value ? value : json[other];
    };
    Entry& entry = row_.entry;
    entry.client = either("id.orig_h", "id_orig_h").address();
    entry.client_port = either("id.orig_p", "id_orig_p").uint16().value_or(0);
    entry.server = server_.read(either("id.resp_h", "id_resp_h").text());
    entry.server_port = either("id.resp_p", "id_resp_p").uint16().value_or(0);
    entry.transport = parse_transport(json["proto"].text());
  }

  void read_message(const JsonObject& json) {
    Entry& entry = row_.entry;
    entry.wait_micros = wait_micros_of(json["rtt"].number().value_or(0));
    if (const Json query = json["query"]; query.is_text()) row_.query = query.text();
    entry.qclass = json["qclass"].uint16().value_or(wire::kClassIn);
    row_.qtype = json["qtype"].uint16();
    if (!row_.qtype) row_.qtype = parse_type(json["qtype_name"].text());
    row_.rcode = json["rcode"].uint16();
    if (!row_.rcode) row_.rcode = parse_rcode(json["rcode_name"].text());
    entry.set_flag(wire::flag::kAuthoritative, json["AA"].is_true());
    entry.set_flag(wire::flag::kTruncated, json["TC"].is_true());
    if (const Json desired = json["RD"])
      entry.set_flag(wire::flag::kRecursionDesired, desired.is_true());
    entry.set_flag(wire::flag::kRecursionAvailable, json["RA"].is_true());
    row_.set_z(json["Z"].uint16().value_or(0));
    json["answers"].for_each([&](Json answer) { row_.answers.push_back(answer.text()); });
    json["TTLs"].for_each([&](Json ttl) { row_.ttls.push_back(ttl.whole()); });
    entry.set_opcode(json["opcode"].uint16().value_or(0));
  }

  JsonLine json_;
  RepeatedAddress server_;
  ZeekRow row_;
};

}  // namespace

std::unique_ptr<Parser> make_zeek_json_parser() {
  return std::make_unique<ZeekJsonParser>();
}

}  // namespace dnscachesim::formats::log
