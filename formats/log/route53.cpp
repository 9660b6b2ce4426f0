// Route 53 Resolver query logs: one JSON object for each query, with its answers but no TTLs.
#include "formats/log/fields.h"
#include "formats/log/json_line.h"

namespace dnscachesim::formats::log {
namespace {

class Route53Parser final : public Parser {
 public:
  bool parse(std::string_view line, Output& output) override {
    const std::optional<JsonObject> object = json_.parse(line);
    if (!object) return reject_if_has("\"query_name\"", line, output);
    Row row;
    records_.clear();
    for (const auto [key, value] : *object) read_member(key, value, row);
    if (!row.time || (row.name.empty() && row.type.empty())) return false;

    if (!std::exchange(has_warned_, true)) {
      output.log().warn("log_omits_hits",
                        output.input_name() +
                            ": Route 53 Resolver does not log the queries that its own cache "
                            "answers, so this is the demand on a cache behind that one and the "
                            "hit rate is lower than clients see; capture at the clients for that");
    }
    if (!read_json_time(row.time, row.entry, output) ||
        !output.read_question(row.name, row.type, row.qclass, row.entry)) {
      return true;
    }
    if (row.rcode.empty()) {
      row.entry.make_response(wire::rcode::kNoError, Detail::kQuestion);
    } else if (const std::optional<uint16_t> rcode = output.read_rcode(row.rcode)) {
      row.entry.make_response(*rcode, row.has_answers ? Detail::kRecords : Detail::kRcode);
      row.entry.records = records_;
    } else {
      return true;
    }
    output.add_with_query(row.entry);
    return true;
  }

 private:
  struct Row {
    Entry entry;
    std::optional<JsonValue> time;
    std::string_view name;
    std::string_view type;
    std::string_view qclass;
    std::string_view rcode;
    bool has_answers = false;
  };

  void read_member(std::string_view key, JsonValue value, Row& row) {
    if (key == "query_timestamp") row.time = value;
    if (key == "query_name") row.name = text_of(value);
    if (key == "query_type") row.type = text_of(value);
    if (key == "query_class") row.qclass = text_of(value);
    if (key == "rcode") row.rcode = text_of(value);
    if (key == "srcaddr") row.entry.client = parse_address(text_of(value)).value_or(Address{});
    if (key == "srcport") row.entry.client_port = uint16_of(value).value_or(0);
    if (key == "transport") row.entry.transport = parse_transport(text_of(value));
    if (key == "answers") {
      row.has_answers = value.is_array();
      for_each_item(value, [&](JsonValue answer) { read_answer(answer); });
    }
  }

  void read_answer(JsonValue answer) {
    LoggedRecord record;
    for_each_member(answer, [&](std::string_view key, JsonValue value) {
      if (key == "Type") record.type = wire::type_from_text(text_of(value)).value_or(0);
      if (key == "Rdata") record.data = text_of(value);
    });
    if (record.type != 0) records_.push_back(record);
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
