// Route 53 Resolver query logs: one JSON object for each query, with its answers but no TTLs.
#include <utility>

#include "formats/log/json.h"
#include "formats/log/parser.h"

namespace dnscachesim::formats::log {
namespace {

constexpr std::string_view kRoute53Mark = "\"query_name\"";

class Route53Parser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(const Line& line, Output& output) override {
    const JsonObject json = json_.parse(line.message);
    if (!json) return reject_if_has(kRoute53Mark, line.message, output);
    const Json time = json["query_timestamp"];
    const std::string_view name = json["query_name"].text();
    const std::string_view type = json["query_type"].text();
    if (!time || (name.empty() && type.empty())) return false;
    if (!std::exchange(has_warned_, true)) {
      output.warn_of_omitted_hits(
          "Route 53 Resolver does not log the queries that its own cache answers, so this is the "
          "demand on a cache behind that one and the hit rate is lower than clients see; capture "
          "at the clients for that");
    }
    if (json["firewall_rule_action"].text() == "BLOCK") {
      output.skip(Skip::kLocalAnswer);
      return true;
    }
    Entry entry;
    entry.client = json["srcaddr"].address();
    entry.client_port = json["srcport"].uint16().value_or(0);
    entry.transport = parse_transport(json["transport"].text());
    if (read_json_time(time, entry, output) &&
        output.read_question(name, type, json["query_class"].text(), entry) &&
        read_result(json, entry, output)) {
      output.add_with_query(entry);
    }
    return true;
  }

  std::string explain(const Line& line, const ReadOptions& /*options*/) const override {
    return explain_json(kRoute53Mark, line.message);
  }

 private:
  bool read_result(const JsonObject& json, Entry& entry, Output& output) {
    const std::string_view rcode_text = json["rcode"].text();
    if (rcode_text.empty()) {
      entry.make_response(wire::rcode::kNoError, Detail::kQuestion);
      return true;
    }
    const std::optional<uint16_t> rcode = output.read_rcode(rcode_text);
    if (!rcode) return false;
    const Json answers = json["answers"];
    entry.make_response(*rcode, answers.is_list() ? Detail::kRecords : Detail::kRcode);
    records_.clear();
    answers.for_each([&](const JsonObject& answer) {
      if (const std::optional<uint16_t> type = parse_type(answer["Type"].text()))
        records_.push_back({.type = *type, .data = answer["Rdata"].text()});
    });
    entry.records = records_;
    return true;
  }

  JsonLine json_;
  std::vector<LoggedRecord> records_;
  bool has_warned_ = false;
};

}  // namespace

std::unique_ptr<Parser> make_route53_parser() {
  return std::make_unique<Route53Parser>();
}

}  // namespace dnscachesim::formats::log
