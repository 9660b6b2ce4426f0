#include "cli/commands/inspect/report.h"

#include <fmt/format.h>

#include "cli/commands/common/input_flags.h"

namespace dnscachesim::cli {
namespace {

constexpr size_t kListedServers = 10;
constexpr size_t kBriefRows = 5;  // of a long list, so that the report fits one screen

double share(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

Json by_code(const replay::Histogram& codes, std::string (*to_text)(uint16_t)) {
  Json counts = Json::object();
  for (const auto& [code, count] : codes.ranked())
    counts[to_text(static_cast<uint16_t>(code))] = count;
  return counts;
}

// Quantiles, and the counts between one bound and the next.
Json distribution(const replay::Histogram& values, const std::vector<uint32_t>& bounds) {
  if (values.total() == 0) return {};
  Json out;
  out["min"] = values.quantile(0);
  out["p10"] = values.quantile(0.1);
  out["median"] = values.quantile(0.5);
  out["p90"] = values.quantile(0.9);
  out["p99"] = values.quantile(0.99);
  out["max"] = values.quantile(1);
  uint64_t below = 0;
  for (const uint32_t bound : bounds) {
    Json& bucket = out["buckets"].emplace_back();
    bucket["up_to"] = bound;
    bucket["lookups"] = values.count_up_to(bound) - below;
    below = values.count_up_to(bound);
  }
  return out;
}

Json busiest_servers(const replay::ResponseCensus& census) {
  std::vector<std::pair<replay::ResponseCensus::Server, uint64_t>> servers(census.servers.begin(),
                                                                           census.servers.end());
  std::ranges::stable_sort(servers, std::greater(),
                           [](const auto& server) { return server.second; });
  servers.resize(std::min(servers.size(), kListedServers));
  Json list = Json::array();
  for (const auto& [server, responses] : servers) {
    Json& row = list.emplace_back();
    row["address"] = server.first == formats::Address() ? Json() : server.first.to_text();
    row["side"] = formats::side_name(server.second);
    row["responses"] = responses;
  }
  return list;
}

void fill_responses(const replay::ResponseCensus& census, Json& input) {
  input["distinct_questions"] = census.questions.distinct();
  Json& sides = input["sides"] = Json::object();
  for (const auto& [side, responses] : census.sides) sides[formats::side_name(side)] = responses;
  input["servers"] = busiest_servers(census);
}

void fill_lookups(const replay::LookupCensus& census, Json& demand) {
  const uint64_t lookups = census.types.total();
  demand["distinct_questions"] = census.questions.distinct();
  demand["questions_seen_once"] = census.questions.seen_once();
  demand["ipv6_share"] = share(census.over_ipv6, lookups);
  demand["stream_share"] = share(census.over_stream, lookups);
  demand["truncated_share"] = share(census.truncated, lookups);
  demand["dnssec_ok_share"] = share(census.dnssec_ok, lookups);
  demand["ecs_share"] = share(census.client_subnet, lookups);
  demand["types"] = by_code(census.types, wire::type_to_text);
  demand["rcodes"] = by_code(census.rcodes, wire::rcode_to_text);
  demand["ttl"] = distribution(
      census.ttls, {0, 10, 60, 300, 3600, 86400, replay::LookupCensus::kLongestCountedTtl});
  demand["response_size"] = distribution(census.sizes, {64, 128, 256, 512, 1232, 4096, UINT16_MAX});
  Json& top = demand["top_questions"] = Json::array();
  for (const replay::LookupCensus::Question& question : census.top) {
    Json& row = top.emplace_back();
    row["name"] = question.name;
    row["type"] = wire::type_to_text(question.type);
    row["lookups"] = question.lookups;
    row["share"] = share(question.lookups, lookups);
  }
}

Headline headline(const replay::TrafficSummary& summary, const Json& data) {
  if (summary.lookups == 0) return {summary.why_empty + "."};
  return {fmt::format("{} of {} in {}, on the {} side.", counted(summary.lookups, "lookup"),
                      counted(value_at(data, "demand.distinct_questions"), "distinct question"),
                      show(summary.span_seconds, Unit::kSeconds),
                      formats::side_name(summary.side))};
}

// The largest few of `counts`, which are in order, and the rest as one.
Facts brief_shares(std::string heading, const Json& counts) {
  Json brief = Json::object();
  uint64_t rest = 0;
  for (const auto& [key, count] : counts.items()) {
    if (brief.size() + 1 < kBriefRows || counts.size() == kBriefRows) {
      brief[key] = count;
    } else {
      rest += count.get<uint64_t>();
    }
  }
  if (rest > 0) brief["others"] = rest;
  return Facts::shares(std::move(heading), brief, Unit::kCount);
}

Facts quantile_facts(std::string heading, const Json& values, Unit unit) {
  return {std::move(heading),
          values,
          {{"p10", "10th percentile", unit},
           {"median", "Median", unit},
           {"p90", "90th percentile", unit},
           {"max", "Largest", unit}}};
}

BarChart bucket_chart(std::string heading, const Json& values, Unit unit) {
  BarChart chart(std::move(heading), "lookups");
  for (const Json& bucket : value_at(values, "buckets")) {
    chart.add_bar("up to " + show(value_at(bucket, "up_to"), unit), value_at(bucket, "lookups"));
  }
  return chart;
}

void add_brief_table(const std::string& heading, const Json& rows, const std::vector<Field>& fields,
                     Report& report) {
  Table table(heading, rows, fields);
  table.rows.resize(std::min(table.rows.size(), kBriefRows));
  report.add(std::move(table));
}

void present_lookups(const Json& demand, Report& report) {
  report.add(Facts("Lookups", demand,
                   {"questions_seen_once", "ipv6_share", "stream_share", "truncated_share",
                    "dnssec_ok_share", "ecs_share"}));
  report.add(brief_shares("Types", value_at(demand, "types")));
  report.add(brief_shares("Response codes", value_at(demand, "rcodes")));
  report.add(quantile_facts("TTL as seen", value_at(demand, "ttl"), Unit::kSeconds));
  report.add(quantile_facts("Response size", value_at(demand, "response_size"), Unit::kBytes));
}

}  // namespace

void report_inspection(const replay::TrafficSummary& summary,
                       const replay::ResponseCensus& responses, const replay::LookupCensus& lookups,
                       Report& report) {
  report_input(summary, report);
  fill_responses(responses, report["input"]);
  fill_lookups(lookups, report["demand"]);
  const Json& input = value_at(report.data(), "input");
  const Json& demand = value_at(report.data(), "demand");
  if (!responses.questions.is_exact()) {
    report.warn({"approximate_counts",
                 fmt::format("there are over {} distinct questions, so their counts are estimated "
                             "from a sample, and the top questions may lack one that grew popular "
                             "late; --limit or --until gives exact figures for a part",
                             show(replay::QuestionCounts::kDefaultCapacity, Unit::kCount))});
  }

  report.add(headline(summary, report.data()));
  report.add(input_facts(report));
  if (summary.lookups > 0) present_lookups(demand, report);
  report.add(Facts::shares("Responses by side", value_at(input, "sides"), Unit::kCount));
  report.add(Facts::shares("Skipped", value_at(input, "skipped"), Unit::kCount));
  add_brief_table("Busiest servers", value_at(input, "servers"), {"address", "side", "responses"},
                  report);
  add_brief_table("Top questions", value_at(demand, "top_questions"),
                  {"name", "type", "lookups", {"share", "Share", Unit::kShare}}, report);
  report.add(bucket_chart("Lookups by TTL", value_at(demand, "ttl"), Unit::kSeconds),
             Shown::kInDetail);
  report.add(
      bucket_chart("Lookups by response size", value_at(demand, "response_size"), Unit::kBytes),
      Shown::kInDetail);
}

}  // namespace dnscachesim::cli
