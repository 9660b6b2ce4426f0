// Suricata's EVE JSON: one object for each DNS message, among other events. Version 1 has one for
// each record of a response instead, and the question only in the query.
#include <deque>

#include "formats/log/json.h"
#include "formats/log/parser.h"

namespace dnscachesim::formats::log {
namespace {

constexpr std::string_view kSuricataMark = "\"event_type\"";

// The ports tell which end is the server. If both are DNS ports, the version of the log does.
bool read_ends(const JsonObject& json, bool server_is_source, Entry& entry, Output& output) {
  Endpoint client{json["src_ip"].address(), json["src_port"].uint16().value_or(0)};
  Endpoint server{json["dest_ip"].address(), json["dest_port"].uint16().value_or(0)};
  const ReadOptions& options = output.options();
  if (options.is_dns_port(client.port) && (server_is_source || !options.is_dns_port(server.port)))
    std::swap(client, server);
  entry.client = client.address;
  entry.client_port = client.port;
  entry.server = server.address;
  entry.server_port = server.port;
  entry.side = Side::kUnknown;  // a sensor sees both sides of a resolver
  entry.transport = parse_transport(json["proto"].text());
  return output.admits_port(server.port);
}

class SuricataParser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(const Line& line, Output& output) override {
    const JsonObject json = json_.parse(line.message);
    if (!json) return reject_if_has("\"rrname\"", line.message, output);
    if (json["event_type"].text() != "dns") return false;
    const JsonObject dns = json["dns"];
    const std::string_view kind = dns["type"].text();
    const bool is_response = kind == "answer" || kind == "response";
    if (!is_response && kind != "query" && kind != "request") return false;
    const bool is_one_record = kind == "answer" && !dns["version"] && !dns["answers"];
    Entry entry;
    entry.id = dns["id"].uint16().value_or(0);
    if (!read_ends(json, kind == "response" || is_one_record, entry, output) ||
        !read_json_time(json["timestamp"], entry, output) ||
        !read_header(dns, is_response, entry, output)) {
      return true;
    }
    if (is_one_record) {
      gather(dns, entry, output);
      return true;
    }
    if (is_response || (gathered_ && gathered_->id == entry.id)) finish(output);
    if (!read_question(dns, entry, output)) return true;
    if (is_response) read_sections(dns, entry);
    output.add(entry);
    return true;
  }

  void finish(Output& output) override {
    if (!gathered_) return;
    std::ranges::stable_sort(records_, {}, &LoggedRecord::section);
    gathered_->records = records_;
    output.add(*gathered_);
    gathered_.reset();
  }

  std::string explain(const Line& line, const ReadOptions& /*options*/) const override {
    if (!line.message.starts_with('{')) return explain_json(kSuricataMark, line.message);
    if (!contains(line.message, kSuricataMark) || !contains(line.message, "\"flow_id\"")) return {};
    return explain_no_queries("Suricata", "`- dns` among the types of eve-log");
  }

 private:
  static bool read_header(const JsonObject& dns, bool is_response, Entry& entry, Output& output) {
    if (is_response) entry.make_response(wire::rcode::kNoError, Detail::kTtls);
    if (const std::optional<uint16_t> word = parse_hex(dns["flags"].text())) {
      entry.set_header(*word);
      entry.set_flag(wire::flag::kResponse, is_response);
    }
    const std::string_view rcode_text = dns["rcode"].text();
    if (!is_response || rcode_text.empty()) return true;
    const std::optional<uint16_t> rcode = output.read_rcode(rcode_text);
    entry.rcode = rcode.value_or(0);
    return rcode.has_value();
  }

  static bool read_question(const JsonObject& dns, Entry& entry, Output& output) {
    JsonObject question = dns["rrtype"] ? dns : JsonObject();
    if (!question)
      dns["queries"].for_each(
          [&](const JsonObject& query) { question = question ? question : query; });
    if (!question) {
      output.skip(Skip::kNoQuestion);
      return false;
    }
    const std::string_view name = question["rrname"].text();
    return output.read_question(name.empty() ? "." : name, question["rrtype"].text(), {}, entry);
  }

  void read_sections(const JsonObject& dns, Entry& entry) {
    records_.clear();
    texts_.clear();
    const Json answers = dns["answers"];
    if (!answers && dns["grouped"]) {  // which has no TTLs
      entry.detail = Detail::kRcode;
      return;
    }
    answers.for_each([&](const JsonObject& record) { add_record(record, wire::Section::kAnswer); });
    dns["authorities"].for_each(
        [&](const JsonObject& record) { add_record(record, wire::Section::kAuthority); });
    entry.records = records_;
  }

  // False if it has no type or no TTL.
  bool add_record(const JsonObject& json, wire::Section section) {
    const std::optional<uint16_t> type = parse_type(json["rrtype"].text());
    const std::optional<uint32_t> ttl = json["ttl"].whole();
    if (!type || !ttl) return false;
    const std::string_view owner = json["rrname"].text();
    records_.push_back({owner.empty() ? "." : owner, *type, *ttl, section, json["rdata"].text()});
    if (const JsonObject soa = *type == wire::type::kSoa ? json["soa"] : Json()) {
      std::string& text = texts_.emplace_back();
      for (const char* key : {"mname", "rname"})
        text.append(soa[key].text().empty() ? "." : soa[key].text()) += ' ';
      for (const char* key : {"serial", "refresh", "retry", "expire", "minimum"})
        text.append(std::to_string(soa[key].whole().value_or(*ttl))) += ' ';
      records_.back().data = text;
    }
    return true;
  }

  // Adds a line of version 1 to the response that is being put together.
  void gather(const JsonObject& dns, const Entry& entry, Output& output) {
    const auto is_of_exchange = [&](const Address& client, uint16_t port, uint16_t id) {
      return id == entry.id && port == entry.client_port && client == entry.client;
    };
    if (!gathered_ || !is_of_exchange(gathered_->client, gathered_->client_port, gathered_->id)) {
      finish(output);
      const Event* last = output.find_recent([&](const Event& event) {
        return is_of_exchange(event.client, event.client_port, event.message.id());
      });
      if (last == nullptr || last->message.is_response()) return output.skip(Skip::kNoQuestion);
      records_.clear();
      texts_.clear();
      gathered_ = entry;
      gathered_->name = texts_.emplace_back(wire::to_text(last->message.qname()));
      gathered_->type = last->message.qtype();
    }
    constexpr size_t kMostRecords = 4096;
    if (records_.size() == kMostRecords || !add_record(dns, wire::Section::kAnswer)) return;
    LoggedRecord& record = records_.back();
    record.owner = texts_.emplace_back(record.owner);
    record.data = texts_.emplace_back(record.data);
    const bool is_about_zone = record.type == wire::type::kSoa || record.type == wire::type::kNs;
    const bool is_asked_for =
        record.type == gathered_->type && entry.rcode == wire::rcode::kNoError;
    if (is_about_zone && !is_asked_for) record.section = wire::Section::kAuthority;
  }

  JsonLine json_;
  std::vector<LoggedRecord> records_;
  std::deque<std::string> texts_;  // that `records_` and `gathered_` borrow
  std::optional<Entry> gathered_;
};

}  // namespace

std::unique_ptr<Parser> make_suricata_parser() {
  return std::make_unique<SuricataParser>();
}

}  // namespace dnscachesim::formats::log
