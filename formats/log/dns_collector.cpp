// DNS-collector's JSON: one object for each dnstap message. It is nested (`json`), or has dotted
// keys (`flat-json`) in which a list is spread over numbered keys or joined by `|`.
#include "formats/log/fields.h"
#include "formats/log/json_line.h"

namespace dnscachesim::formats::log {
namespace {

constexpr size_t kMostItems = 4096;  // of one list; no message holds more records

// Calls `visit(head, tail, value)` alike for `"head": {"tail": value}` and `"head.tail": value`.
template <typename Visitor>
void descend(std::string_view key, JsonValue value, Visitor visit) {
  const auto visit_member = [&](std::string_view tail, JsonValue member) {
    visit(key, tail, member);
  };
  if (for_each_member(value, visit_member)) return;
  const std::string_view head = take_until(key, '.');
  visit(head, key, value);
}

// One field of one item of a list, in any of the three forms.
struct ListField {
  size_t index;
  std::string_view name;  // a joined list has it in the plural
  std::string_view text;
  std::optional<double> number;
};

template <typename Visitor>
void for_each_list_field(std::string_view key, JsonValue value, Visitor visit) {
  const auto visit_value = [&](size_t index, std::string_view name, JsonValue field) {
    if (index >= kMostItems) return;
    visit(ListField{index, name, text_of(field),
                    field.is_number() ? number_of(field) : std::nullopt});
  };
  size_t index = 0;
  if (key.empty()) {
    for_each_item(value, [&](JsonValue item) {
      for_each_member(item, [&](auto name, JsonValue field) { visit_value(index, name, field); });
      ++index;
    });
  } else if (is_digit(key[0])) {
    index = to_number<size_t>(take_until(key, '.')).value_or(kMostItems);
    visit_value(index, key, value);
  } else if (value.is_number()) {
    visit_value(0, key, value);
  } else if (std::string_view items = text_of(value); items != "-") {
    while (!items.empty() && index < kMostItems) {
      visit(ListField{index++, key, take_until(items, '|')});
    }
  }
}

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
  bool parse(std::string_view line, Output& output) override {
    const std::optional<JsonObject> object = json_.parse(line);
    if (!object) return reject_if_has("qname\"", line, output);
    row_ = {};
    for (std::vector<LoggedRecord>& section : sections_) section.clear();
    for (const auto [key, value] : *object) {
      descend(key, value, [&](std::string_view part, std::string_view name, JsonValue field) {
        if (part == "dns") read_dns(name, field);
        if (part == "network") read_network(name, field);
        if (part == "dnstap") read_dnstap(name, field);
        if (part == "edns") read_edns(name, field);
      });
    }
    if (!row_.name) {
      if (row_.time) output.reject("record with a qname", line);
      return row_.time.has_value();
    }
    add_row(output);
    return true;
  }

 private:
  struct Row {
    Entry entry;
    std::optional<JsonValue> time;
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
  };

  void read_network(std::string_view key, JsonValue value) {
    Entry& entry = row_.entry;
    if (key == "query-ip") entry.client = parse_address(text_of(value)).value_or(Address{});
    if (key == "response-ip") entry.server = parse_address(text_of(value)).value_or(Address{});
    if (key == "query-port") entry.client_port = uint16_of(value).value_or(0);
    if (key == "response-port") entry.server_port = uint16_of(value).value_or(0);
    if (key == "protocol") entry.transport = parse_transport(text_of(value));
  }

  void read_dnstap(std::string_view key, JsonValue value) {
    if (key == "timestamp-rfc3339ns") row_.time = value;
    if (key == "operation") row_.operation = text_of(value);
    if (key == "identity") row_.identity = text_of(value);
  }

  void read_edns(std::string_view key, JsonValue value) {
    if (key == "udp-size") row_.entry.udp_size = uint16_of(value).value_or(0);
    if (key == "dnssec-ok") row_.entry.dnssec_ok = is_true(value);
    if (take_until(key, '.') != "options") return;
    for_each_list_field(key, value, [&](const ListField& field) {
      if (!field.name.starts_with("data")) return;
      // No other option's text reads as a subnet.
      if (const auto subnet = parse_subnet(field.text)) row_.entry.subnet = subnet;
    });
  }

  void read_dns(std::string_view key, JsonValue value) {
    if (key == "qname" && value.is_string()) row_.name = text_of(value);
    if (key == "qtype") row_.type = text_of(value);
    if (key == "qclass") row_.qclass = text_of(value);
    if (key == "rcode") row_.rcode = text_of(value);
    if (key == "id") row_.entry.id = uint16_of(value).value_or(0);
    if (key == "opcode") row_.entry.set_opcode(uint16_of(value).value_or(0));
    if (key == "ancount") row_.answer_count = uint16_of(value).value_or(0);
    if (key == "malformed-packet") row_.is_malformed = is_true(value);
    if (!key.starts_with("flags") && !key.starts_with("resource-records")) return;
    descend(key, value, [&](std::string_view part, std::string_view name, JsonValue field) {
      if (part == "flags") row_.entry.set_flag(flag_named(name), is_true(field));
      if (part == "resource-records") read_section(name, field);
    });
  }

  void read_section(std::string_view key, JsonValue value) {
    constexpr std::array<std::string_view, 3> kNames{"an", "ns", "ar"};
    const auto section =
        static_cast<size_t>(std::ranges::find(kNames, take_until(key, '.')) - kNames.begin());
    if (section == kNames.size()) return;
    row_.lists_records = true;
    std::vector<LoggedRecord>& records = sections_[section];
    for_each_list_field(key, value, [&](const ListField& field) {
      if (field.index >= records.size()) {
        records.resize(field.index + 1, {.section = static_cast<wire::Section>(section)});
      }
      read_record_field(field, records[field.index]);
    });
  }

  void read_record_field(const ListField& field, LoggedRecord& record) {
    if (field.name.starts_with("name")) {
      record.owner = field.text.empty() ? "." : field.text;
    } else if (field.name.starts_with("rdatatype")) {
      // A type that DNS-collector has no name for reads UNKNOWN.
      record.type = wire::type_from_text(field.text).value_or(0);
    } else if (field.name.starts_with("rdata")) {
      record.data = field.text == "-" ? std::string_view() : field.text;
    } else if (field.name.starts_with("ttl")) {
      const auto ttl = field.number ? ttl_from_number(*field.number) : parse_ttl(field.text);
      record.ttl = ttl.value_or(0);
      row_.lacks_ttls = row_.lacks_ttls || !ttl;
    }
  }

  void add_row(Output& output) {
    Entry& entry = row_.entry;
    if (!output.admits_identity(row_.identity == "-" ? "" : row_.identity)) return;
    if (row_.is_malformed || row_.type == "-") {
      output.skip(row_.is_malformed ? Skip::kMalformedDns : Skip::kNoQuestion);
      return;
    }
    if (!read_json_time(row_.time, entry, output) ||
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

  JsonLine json_;
  Row row_;
  std::array<std::vector<LoggedRecord>, 3> sections_;
  std::vector<LoggedRecord> records_;
};

}  // namespace

std::unique_ptr<Parser> make_dns_collector_parser() {
  return std::make_unique<DnsCollectorParser>();
}

}  // namespace dnscachesim::formats::log
