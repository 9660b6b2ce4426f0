// DNS-collector's JSON: one object for each dnstap message.
#include "formats/log/dns_collector_keys.h"
#include "formats/log/parser.h"

namespace dnscachesim::formats::log {
namespace {

Side side_of(std::string_view operation) {
  if (operation.starts_with("CLIENT")) return Side::kClient;
  if (operation.starts_with("AUTH")) return Side::kAuthoritative;
  if (operation.starts_with("RESOLVER") || operation.starts_with("FORWARDER")) {
    return Side::kUpstream;
  }
  const bool is_other = operation.starts_with("STUB") || operation.starts_with("TOOL") ||
                        operation.starts_with("UPDATE");
  return is_other ? Side::kOther : Side::kUnknown;
}

class DnsCollectorParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(std::string_view line, Output& output) override {
    if (!json_.parse(line)) return reject_if_has("qname\"", line, output);
    reset(row_);
    for (std::vector<LoggedRecord>& section : sections_) section.clear();
    for (const auto& [key, value] : json_.members()) read_member(key, value);
    if (!row_.name) {
      if (row_.time != nullptr) output.reject("record with a qname", line);
      return row_.time != nullptr;
    }
    add_row(output);
    return true;
  }

 private:
  struct Row {
    Entry entry;
    const JsonValue* time = nullptr;
    std::optional<std::string_view> name;
    std::string_view type;
    std::string_view qclass;
    std::string_view rcode;
    std::string_view operation;
    std::string_view identity;
    bool is_malformed = false;
    bool lists_records = false;
    bool lacks_ttls = false;
    uint16_t answer_count = 0;
    size_t items = 0;  // so far, in the array that is being read
  };

  void read_member(JsonKey key, const JsonValue& value) {
    using enum CollectorField;
    Entry& entry = row_.entry;
    switch (static_cast<CollectorField>(key.field)) {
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
      case kTime:
        row_.time = &value;
        break;
      case kWait:
        entry.wait_micros = parse_wait_micros(trim(value.content));
        break;
      case kOperation:
        row_.operation = value.text();
        break;
      case kIdentity:
        row_.identity = value.text();
        break;
      case kUdpSize:
        entry.udp_size = value.uint16().value_or(0);
        break;
      case kDnssecOk:
        entry.dnssec_ok = value.is_true();
        break;
      case kName:
        if (value.is_string()) row_.name = value.text();
        break;
      case kType:
        row_.type = value.text();
        break;
      case kClass:
        row_.qclass = value.text();
        break;
      case kRcode:
        row_.rcode = value.text();
        break;
      case kId:
        entry.id = value.uint16().value_or(0);
        break;
      case kOpcode:
        entry.set_opcode(value.uint16().value_or(0));
        break;
      case kAnswerCount:
        row_.answer_count = value.uint16().value_or(0);
        break;
      case kMalformed:
        row_.is_malformed = value.is_true();
        break;
      case kFlag:
        entry.set_flag(key.number, value.is_true());
        break;
      case kSection:
        row_.lists_records = true;
        row_.items = 0;
        break;
      case kRecord:
        ++row_.items;
        break;
      case kOptionData:
        read_options(value.text());
        break;
      default:
        read_records_member(key, value);
    }
  }

  // No other option's text reads as a subnet.
  [[gnu::noinline]] void read_options(std::string_view items) {
    while (!items.empty()) {
      if (const auto subnet = parse_subnet(take_until(items, '|'))) row_.entry.subnet = subnet;
    }
  }

  [[gnu::noinline, gnu::flatten]] void read_records_member(JsonKey key, const JsonValue& value) {
    row_.lists_records = true;
    if (key.number != kJoinedItems) {
      const size_t index = key.number == kCurrentItem ? row_.items - 1 : key.number;
      if (index >= kMostItems) return;
      read_record_field(key, value.text(), value, record_at(key.group, index));
    } else if (value.is_number()) {  // an exporter made it of a list of one
      read_record_field(key, {}, value, record_at(key.group, 0));
    } else if (std::string_view items = value.text(); items != "-") {
      for (size_t index = 0; !items.empty() && index < kMostItems; ++index) {
        read_record_field(key, take_until(items, '|'), value, record_at(key.group, index));
      }
    }
  }

  LoggedRecord& record_at(uint8_t section, size_t index) {
    std::vector<LoggedRecord>& records = sections_[section];
    while (records.size() <= index) {
      records.emplace_back().section = static_cast<wire::Section>(section);
    }
    return records[index];
  }

  // `text` is the record's part of `value`.
  void read_record_field(JsonKey key, std::string_view text, const JsonValue& value,
                         LoggedRecord& record) {
    using enum CollectorField;
    const auto field = static_cast<CollectorField>(key.field);
    if (field == kRecordName) {
      record.owner = text.empty() ? "." : text;
    } else if (field == kRecordType) {
      // A type that DNS-collector has no name for reads UNKNOWN.
      record.type = parse_type(text).value_or(0);
    } else if (field == kRecordData) {
      record.data = text == "-" ? std::string_view() : text;
    } else {
      const std::optional<uint32_t> ttl = parse_ttl(value.is_number() ? value.content : text);
      record.ttl = ttl.value_or(0);
      row_.lacks_ttls = row_.lacks_ttls || !ttl;
    }
  }

  [[gnu::noinline, gnu::flatten]] void add_row(Output& output) {
    Entry& entry = row_.entry;
    if (!output.admits_identity(row_.identity == "-" ? "" : row_.identity)) return;
    if (row_.is_malformed || row_.type == "-") {
      output.skip(row_.is_malformed ? Skip::kMalformedDns : Skip::kNoQuestion);
      return;
    }
    if (!read_json_time(row_.time != nullptr ? *row_.time : JsonValue(), entry, output) ||
        !output.read_question(row_.name->empty() ? "." : *row_.name, row_.type,
                              row_.qclass == "-" ? "" : row_.qclass, entry)) {
      return;
    }
    entry.side = side_of(row_.operation);
    if (row_.operation.ends_with("RESPONSE")) entry.set_flag(wire::flag::kResponse, true);
    if (!entry.is_response() || read_result(output)) output.add(entry);
  }

  bool read_result(Output& output) {
    const std::optional<uint16_t> rcode = output.read_rcode(row_.rcode);
    if (!rcode) return false;
    Entry& entry = row_.entry;
    entry.rcode = *rcode;
    entry.detail = Detail::kRcode;
    if (!row_.lists_records || (sections_[0].empty() && row_.answer_count != 0)) return true;
    records_.clear();
    for (const std::vector<LoggedRecord>& section : sections_) {
      std::ranges::copy_if(section, std::back_inserter(records_),
                           [](const LoggedRecord& record) { return record.type != 0; });
    }
    entry.records = records_;
    entry.detail = row_.lacks_ttls ? Detail::kRecords : Detail::kTtls;
    return true;
  }

  JsonLine json_{find_collector_key};
  RepeatedAddress server_;
  Row row_;
  std::array<std::vector<LoggedRecord>, 3> sections_;
  std::vector<LoggedRecord> records_;
};

}  // namespace

std::unique_ptr<Parser> make_dns_collector_parser() {
  return std::make_unique<DnsCollectorParser>();
}

}  // namespace dnscachesim::formats::log
