// Zeek's dns.log as JSON, in which fields that are unset are left out.
#include "formats/log/json_line.h"
#include "formats/log/parser.h"
#include "formats/log/zeek_row.h"

namespace dnscachesim::formats::log {
namespace {

JsonKey key_for(ZeekField field, uint16_t flag = 0) {
  return {.field = static_cast<uint8_t>(field), .number = flag};
}

std::optional<JsonKey> find_key(std::string_view path) {
  // All flags share one field, and are told apart by their bits.
  if (const uint16_t flag = flag_named(path)) return key_for(ZeekField::kAa, flag);
  if (path == "answers[]") return key_for(ZeekField::kAnswers);
  if (path == "TTLs[]") return key_for(ZeekField::kTtls);
  if (path == "answers" || path == "TTLs") return std::nullopt;
  if (take(path, "id_")) return find_in(kZeekFieldNames, "id." + std::string(path));
  return find_in(kZeekFieldNames, path);
}

class ZeekJsonParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(std::string_view line, Output& output) override {
    if (!json_.parse(line)) return reject_if_has("\"trans_id\"", line, output);
    row_.clear();
    time_ = nullptr;
    has_id_ = false;
    for (const auto& [key, value] : json_.members()) read_member(key, value);
    if (time_ == nullptr || !(has_id_ || (row_.query && row_.qtype))) return false;
    if (row_.is_on_dns_port(output) && read_json_time(*time_, row_.entry, output)) {
      row_.add_to(output);
    }
    return true;
  }

 private:
  void read_member(JsonKey key, const JsonValue& value) {
    using enum ZeekField;
    Entry& entry = row_.entry;
    switch (static_cast<ZeekField>(key.field)) {
      case kTime:
        time_ = &value;
        break;
      case kClient:
        entry.client = value.address();
        break;
      case kServer:
        entry.server = server_.read(value.text());
        break;
      case kClientPort:
        entry.client_port = value.uint16().value_or(0);
        break;
      case kServerPort:
        entry.server_port = value.uint16().value_or(0);
        break;
      case kTransport:
        entry.transport = parse_transport(value.text());
        break;
      case kId:
        entry.id = value.uint16().value_or(0);
        has_id_ = true;
        break;
      case kWait:
        entry.wait_micros = parse_wait_micros(trim(value.content));
        break;
      case kQuery:
        if (value.is_string()) row_.query = value.text();
        break;
      case kClass:
        entry.qclass = value.uint16().value_or(wire::kClassIn);
        break;
      case kType:
        row_.qtype = value.uint16();
        break;
      case kTypeName:
        if (!row_.qtype) row_.qtype = parse_type(value.text());
        break;
      case kRcode:
        row_.rcode = value.uint16();
        break;
      case kRcodeName:
        if (!row_.rcode) row_.rcode = parse_rcode(value.text());
        break;
      case kOpcode:
        entry.set_opcode(value.uint16().value_or(0));
        break;
      case kZ:
        row_.set_z(value.uint16().value_or(0));
        break;
      case kAnswers:
        row_.answers.push_back(value.text());
        break;
      case kTtls:
        row_.ttls.push_back(parse_ttl(trim(value.content)));
        break;
      default:
        entry.set_flag(key.number, value.is_true());
    }
  }

  JsonLine json_{find_key};
  RepeatedAddress server_;
  ZeekRow row_;
  const JsonValue* time_ = nullptr;
  bool has_id_ = false;
};

}  // namespace

std::unique_ptr<Parser> make_zeek_json_parser() {
  return std::make_unique<ZeekJsonParser>();
}

}  // namespace dnscachesim::formats::log
