// DNS-collector's JSON: one object for each dnstap message. It is nested (`json`), or has dotted
// keys (`flat-json`) in which a list is spread over numbered keys or joined by `|`.
#include "formats/log/json.h"
#include "formats/log/parser.h"

namespace dnscachesim::formats::log {
namespace {

constexpr size_t kMostItems = 4096;  // of one list; no message holds more records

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

// A dash means unset.
std::string_view text_of(Json value) {
  const std::string_view text = value.text();
  return text == "-" ? std::string_view() : text;
}

class DnsCollectorParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(const Line& line, Output& output) override {
    const JsonObject json = json_.parse(line.message);
    if (!json) return reject_if_has("qname\"", line.message, output);
    const JsonObject dns = json.part("dns");
    const JsonObject dnstap = json.part("dnstap");
    const Json name = dns["qname"];
    const Json time = dnstap["timestamp-rfc3339ns"];
    if (!name.is_text()) {
      if (time) output.reject("record with a qname", line.message);
      return bool{time};
    }
    if (!output.admits_identity(text_of(dnstap["identity"]))) return true;
    const std::string_view type = dns["qtype"].text();
    if (const bool is_malformed = dns["malformed-packet"].is_true(); is_malformed || type == "-") {
      output.skip(is_malformed ? Skip::kMalformedDns : Skip::kNoQuestion);
      return true;
    }
    Entry entry;
    if (!read_json_time(time, entry, output) ||
        !output.read_question(name.text().empty() ? "." : name.text(), type, text_of(dns["qclass"]),
                              entry)) {
      return true;
    }
    const JsonObject edns = json.part("edns");
    read_network(json.part("network"), entry);
    read_header(dns, dnstap, entry);
    read_edns(edns, entry);
    if (!entry.is_response() || read_result(dns, edns, entry, output)) output.add(entry);
    return true;
  }

  bool names_its_server() const override { return true; }

  std::string explain(const Line& line, const ReadOptions& /*options*/) const override {
    return explain_json("timestamp-rfc3339ns\"", line.message);
  }

 private:
  void read_network(const JsonObject& network, Entry& entry) {
    entry.transport = parse_transport(network["protocol"].text());
    entry.client = network["query-ip"].address();
    entry.client_port = network["query-port"].uint16().value_or(0);
    entry.server = server_.read(network["response-ip"].text());
    entry.server_port = network["response-port"].uint16().value_or(0);
  }

  static void read_header(const JsonObject& dns, const JsonObject& dnstap, Entry& entry) {
    entry.id = dns["id"].uint16().value_or(0);
    entry.set_opcode(dns["opcode"].uint16().value_or(0));
    const JsonObject flags = dns.part("flags");
#pragma GCC unroll 8
    for (const auto& [name, bit] : kFlagNames) {
      if (const Json flag = flags[name]) entry.set_flag(bit, flag.is_true());
    }
    const std::string_view operation = dnstap["operation"].text();
    entry.side = side_of(operation);
    if (operation.ends_with("RESPONSE")) entry.set_flag(wire::flag::kResponse, true);
    entry.wait_micros = wait_micros_of(dnstap["latency"].number().value_or(0));
  }

  static void read_edns(const JsonObject& edns, Entry& entry) {
    entry.udp_size = edns["udp-size"].uint16().value_or(0);
    entry.dnssec_ok = edns["dnssec-ok"].is_true();
    // No other option's text reads as a subnet.
    const auto read_option = [&](std::string_view data) {
      const std::optional<wire::ClientSubnet> subnet = parse_subnet(data);
      if (!subnet) return;
      entry.subnet = subnet;
      entry.has_assumed_scope = entry.is_response() && std::ranges::count(data, '/') < 2;
      if (entry.has_assumed_scope) entry.subnet->scope_prefix = subnet->source_prefix;
    };
    const JsonObject flat = for_each_item(
        edns, "options", [&](const JsonObject& option) { read_option(option["data"].text()); });
    for (std::string_view joined = flat["datas"].text(); !joined.empty();)
      read_option(take_until(joined, '|'));
  }

  // Visits the items of a list, or of numbered keys. Gives the dotted keys that start with `key`,
  // among which the list may be joined instead.
  template <typename Visitor>
  static JsonObject for_each_item(const JsonObject& parent, std::string_view key, Visitor visit) {
    if (const Json list = parent[key]) {
      list.for_each(visit);
      return {};
    }
    const JsonObject flat = parent.part(key);
    for (size_t index = 0; index < kMostItems; ++index) {
      const JsonObject item = flat.part(std::to_string(index));
      if (!item) break;
      visit(item);
    }
    return flat;
  }

  bool read_result(const JsonObject& dns, const JsonObject& edns, Entry& entry, Output& output) {
    constexpr uint16_t kUpperRcodeBits = 0xFF0;  // which it has shifted into place already
    const std::optional<uint16_t> rcode = output.read_rcode(dns["rcode"].text());
    if (!rcode) return false;
    entry.rcode = *rcode | (edns["rcode"].uint16().value_or(0) & kUpperRcodeBits);
    records_.clear();
    has_ttls_ = true;
    const JsonObject sections = dns.part("resource-records");
    read_section(sections, "an", wire::Section::kAnswer, entry);
    entry.detail = Detail::kRcode;
    if (!sections || (records_.empty() && dns["ancount"].uint16().value_or(0) != 0)) return true;
    read_section(sections, "ns", wire::Section::kAuthority, entry);
    read_section(sections, "ar", wire::Section::kAdditional, entry);
    entry.records = records_;
    entry.detail = has_ttls_ ? Detail::kTtls : Detail::kRecords;
    return true;
  }

  void read_section(const JsonObject& sections, std::string_view key, wire::Section section,
                    const Entry& entry) {
    const auto add = [&](std::string_view owner, std::string_view type_text,
                         std::optional<uint32_t> ttl, std::string_view data) {
      const std::optional<uint16_t> type = parse_type(type_text);
      if (!type || (*type == kUnnamedCode && entry.type != kUnnamedCode)) return;
      has_ttls_ = has_ttls_ && ttl.has_value();
      records_.push_back({owner.empty() ? "." : owner, *type, ttl.value_or(0), section,
                          data == "-" ? std::string_view() : data});
    };
    const JsonObject list = for_each_item(sections, key, [&](const JsonObject& record) {
      const std::string_view owner = record["name"].text();
      const std::string_view type = record["rdatatype"].text();
      const std::optional<uint32_t> ttl = record["ttl"].whole();
      add(owner, type, ttl, record["rdata"].text());
    });
    std::string_view types = text_of(list["rdatatypes"]);
    if (types.empty()) return;
    const Json joined_ttls = list["ttls"];  // an exporter may make a number of a list of one
    std::string_view ttls = joined_ttls.text();
    std::string_view owners = list["names"].text();
    std::string_view data = list["rdatas"].text();
    while (!types.empty() && records_.size() < kMostItems) {
      add(take_until(owners, '|'), take_until(types, '|'),
          joined_ttls.is_text() ? parse_whole(take_until(ttls, '|')) : joined_ttls.whole(),
          take_until(data, '|'));
    }
  }

  JsonLine json_;
  RepeatedAddress server_;
  std::vector<LoggedRecord> records_;
  bool has_ttls_ = true;
};

}  // namespace

std::unique_ptr<Parser> make_dns_collector_parser() {
  return std::make_unique<DnsCollectorParser>();
}

}  // namespace dnscachesim::formats::log
