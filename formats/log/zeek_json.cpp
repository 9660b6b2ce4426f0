// Zeek's dns.log as JSON, in which fields that are unset are left out.
#include "formats/log/fields.h"
#include "formats/log/json_line.h"
#include "formats/log/zeek_row.h"

namespace dnscachesim::formats::log {
namespace {

class ZeekJsonParser final : public Parser {
 public:
  bool parse(std::string_view line, Output& output) override {
    const std::optional<JsonObject> object = json_.parse(line);
    if (!object) return reject_if_has("\"trans_id\"", line, output);
    row_.clear();
    time_.reset();
    has_id_ = false;
    for (const auto [key, value] : *object) read_member(key, value);
    if (!time_ || !(has_id_ || (row_.query && row_.qtype))) return false;
    if (row_.is_on_dns_port(output) && read_json_time(time_, row_.entry, output)) {
      row_.add_to(output);
    }
    return true;
  }

 private:
  void read_member(std::string_view key, JsonValue value) {
    if (key == "ts") time_ = value;
    if (key == "query" && value.is_string()) row_.query = text_of(value);
    if (key == "qtype") row_.qtype = uint16_of(value);
    if (key == "qtype_name" && !row_.qtype) row_.qtype = wire::type_from_text(text_of(value));
    if (key == "rcode") row_.rcode = uint16_of(value);
    if (key == "rcode_name" && !row_.rcode) row_.rcode = wire::rcode_from_text(text_of(value));
    if (key == "answers") {
      for_each_item(value, [&](JsonValue item) { row_.answers.push_back(text_of(item)); });
    }
    if (key == "TTLs") {
      for_each_item(value, [&](JsonValue item) {
        row_.ttls.push_back(ttl_from_number(number_of(item).value_or(-1)));
      });
    }
    read_header_member(key, value);
  }

  void read_header_member(std::string_view key, JsonValue value) {
    Entry& entry = row_.entry;
    if (key == "proto") entry.transport = parse_transport(text_of(value));
    if (key == "qclass") entry.qclass = uint16_of(value).value_or(wire::kClassIn);
    if (key == "opcode") entry.set_opcode(uint16_of(value).value_or(0));
    if (key == "Z") row_.set_z(uint16_of(value).value_or(0));
    if (key == "trans_id") {
      entry.id = uint16_of(value).value_or(0);
      has_id_ = true;
    }
    if (key == "id") {
      for_each_member(value, [&](auto part, JsonValue field) { read_endpoint(part, field); });
    } else if (key.size() == 2 && key != "ts") {
      entry.set_flag(flag_named(key), is_true(value));
    } else if (take(key, "id.") || take(key, "id_")) {
      read_endpoint(key, value);
    }
  }

  void read_endpoint(std::string_view key, JsonValue value) {
    Entry& entry = row_.entry;
    if (key == "orig_h") entry.client = parse_address(text_of(value)).value_or(Address{});
    if (key == "resp_h") entry.server = parse_address(text_of(value)).value_or(Address{});
    if (key == "orig_p") entry.client_port = uint16_of(value).value_or(0);
    if (key == "resp_p") entry.server_port = uint16_of(value).value_or(0);
  }

  JsonLine json_;
  ZeekRow row_;
  std::optional<JsonValue> time_;
  bool has_id_ = false;
};

}  // namespace

std::unique_ptr<Parser> make_zeek_json_parser() {
  return std::make_unique<ZeekJsonParser>();
}

}  // namespace dnscachesim::formats::log
