// Route 53 Resolver query logs: one JSON object for each query, with its answers but no TTLs.
#include <utility>

#include "formats/log/json_line.h"
#include "formats/log/parser.h"

namespace dnscachesim::formats::log {
namespace {

// In the order of `kPaths`.
enum class Field : uint8_t {
  kTime,
  kName,
  kType,
  kClass,
  kRcode,
  kClient,
  kClientPort,
  kTransport,
  kAnswers,
  kAnswer,
  kAnswerType,
  kAnswerData,
};

constexpr auto kPaths = std::to_array<std::string_view>(
    {"query_timestamp", "query_name", "query_type", "query_class", "rcode", "srcaddr", "srcport",
     "transport", "answers", "answers[]", "answers[].Type", "answers[].Rdata"});
static_assert(kPaths.size() == static_cast<size_t>(Field::kAnswerData) + 1);

class Route53Parser final : public Parser {
 public:
  [[gnu::flatten]] bool parse(std::string_view line, Output& output) override {
    if (!json_.parse(line)) return reject_if_has("\"query_name\"", line, output);
    Row row;
    records_.clear();
    for (const auto& [key, value] : json_.members()) {
      read_member(static_cast<Field>(key.field), value, row);
    }
    if (row.time == nullptr || (row.name.empty() && row.type.empty())) return false;
    if (!std::exchange(has_warned_, true)) warn_of_hits(output);
    if (read_json_time(*row.time, row.entry, output) &&
        output.read_question(row.name, row.type, row.qclass, row.entry) &&
        read_result(row, output)) {
      output.add_with_query(row.entry);
    }
    return true;
  }

 private:
  struct Row {
    Entry entry;
    const JsonValue* time = nullptr;
    std::string_view name;
    std::string_view type;
    std::string_view qclass;
    std::string_view rcode;
    bool has_answers = false;
  };

  void read_member(Field field, const JsonValue& value, Row& row) {
    using enum Field;
    switch (field) {
      case kTime:
        row.time = &value;
        break;
      case kName:
        row.name = value.text();
        break;
      case kType:
        row.type = value.text();
        break;
      case kClass:
        row.qclass = value.text();
        break;
      case kRcode:
        row.rcode = value.text();
        break;
      case kClient:
        row.entry.client = value.address();
        break;
      case kClientPort:
        row.entry.client_port = value.uint16().value_or(0);
        break;
      case kTransport:
        row.entry.transport = parse_transport(value.text());
        break;
      case kAnswers:
        row.has_answers = value.type == JsonType::kArray;
        break;
      case kAnswer:
        records_.emplace_back();
        break;
      case kAnswerType:
        if (!records_.empty()) records_.back().type = parse_type(value.text()).value_or(0);
        break;
      case kAnswerData:
        if (!records_.empty()) records_.back().data = value.text();
    }
  }

  bool read_result(Row& row, Output& output) {
    if (row.rcode.empty()) {
      row.entry.make_response(wire::rcode::kNoError, Detail::kQuestion);
      return true;
    }
    const std::optional<uint16_t> rcode = output.read_rcode(row.rcode);
    if (!rcode) return false;
    row.entry.make_response(*rcode, row.has_answers ? Detail::kRecords : Detail::kRcode);
    std::erase_if(records_, [](const LoggedRecord& record) { return record.type == 0; });
    row.entry.records = records_;
    return true;
  }

  static void warn_of_hits(Output& output) {
    output.log().warn("log_omits_hits",
                      output.input_name() +
                          ": Route 53 Resolver does not log the queries that its own cache "
                          "answers, so this is the demand on a cache behind that one and the "
                          "hit rate is lower than clients see; capture at the clients for that");
  }

  JsonLine json_{[](std::string_view path) { return find_in(kPaths, path); }};
  std::vector<LoggedRecord> records_;
  bool has_warned_ = false;
};

}  // namespace

std::unique_ptr<Parser> make_route53_parser() {
  return std::make_unique<Route53Parser>();
}

}  // namespace dnscachesim::formats::log
