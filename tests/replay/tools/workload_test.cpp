#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "cache/key.h"
#include "cache/wire/answer.h"
#include "replay/tools/workload/traffic_generator.h"
#include "support/catch.h"

namespace dnscachesim::replay {
namespace {

void for_each_event(const GeneratorSettings& settings,
                    const std::function<void(const formats::Event&)>& visit) {
  TrafficGenerator generator(settings);
  formats::Batch batch;
  while (generator.fill(batch)) std::ranges::for_each(batch.events, visit);
}

uint64_t digest_of(const GeneratorSettings& settings) {
  uint64_t digest = 0;
  for_each_event(settings, [&](const formats::Event& event) {
    digest = mix_bits(digest + cache::stable_hash(event.message.bytes()) +
                      cache::stable_hash(event.client.octets) + event.client_port +
                      static_cast<uint64_t>(event.time_ns));
  });
  return digest;
}

bool has_type(const wire::Message& message, uint16_t type) {
  for (const wire::RawRecord& record : message.records()) {
    if (record.type == type) return true;
  }
  return false;
}

// Every name is about as likely as any other, so shares of responses are shares of names.
GeneratorSettings flat_traffic() {
  return {.responses = 20'000, .names = 1'000'000, .zipf_skew = 0, .with_queries = false};
}

double share_of(const GeneratorSettings& settings,
                const std::function<bool(const wire::Message&)>& counts) {
  double count = 0;
  for_each_event(settings, [&](const auto& event) { count += counts(event.message) ? 1 : 0; });
  return count / static_cast<double>(settings.responses);
}

TEST_CASE("Zipf draws follow the law at every skew") {
  const double skew = GENERATE(0.0, 0.5, 0.9, 1.0, 1.0000001, 1.3, 3.0, Zipf::kMaxSkew);
  constexpr size_t kRanks = 50, kDraws = 200'000;
  const Zipf zipf(kRanks, skew);
  SplitMix random(7);
  std::vector<double> seen(kRanks);
  for (size_t i = 0; i < kDraws; ++i) ++seen.at(zipf.draw(random));

  double total = 0;
  for (size_t rank = 1; rank <= kRanks; ++rank) total += std::pow(rank, -skew);
  for (size_t rank = 1; rank <= kRanks; ++rank) {
    const double expected = kDraws * std::pow(rank, -skew) / total;
    CHECK(seen[rank - 1] == Approx(expected).margin(4.5 * std::sqrt(expected) + 1));
  }
}

TEST_CASE("Zipf covers one name and a trillion") {
  SplitMix random(1);
  CHECK(Zipf(1, 0.9).draw(random) == 0);
  const Zipf wide(kMaxSyntheticNames, 0);
  double sum = 0;
  for (int i = 0; i < 400'000; ++i) sum += static_cast<double>(wide.draw(random));
  CHECK(sum / 400'000 == Approx(kMaxSyntheticNames / 2).epsilon(0.004));
}

TEST_CASE("the standard mix has its stated types, sizes and payload, under distinct names") {
  constexpr double kEntries = 100'000;
  Mix mix({});
  std::set<std::string> names;
  std::set<size_t> name_sizes, record_counts, text_sizes;
  std::map<uint16_t, double> types;
  size_t payload = 0;
  for (uint64_t number = 0; number < kEntries; ++number) {
    wire::Message message;
    if (message.parse(mix.response({.number = number})) != wire::ParseError::kNone) FAIL();
    names.emplace(as_text(message.qname().bytes()));
    name_sizes.insert(message.qname().size() - 2);
    record_counts.insert(message.count(wire::Section::kAnswer));
    ++types[message.qtype()];
    payload += message.qname().size();
    for (const wire::RawRecord& record : message.records()) {
      payload += record.data.size();
      if (record.type == wire::type::kTxt) text_sizes.insert(record.data.size());
    }
  }
  CHECK(names.size() == kEntries);
  CHECK(std::pair(*name_sizes.begin(), *name_sizes.rbegin()) == std::pair<size_t, size_t>(20, 30));
  CHECK(std::pair(*text_sizes.begin(), *text_sizes.rbegin()) == std::pair<size_t, size_t>(64, 224));
  CHECK(record_counts == std::set<size_t>{1, 2, 3, 4});
  CHECK(types[wire::type::kA] / kEntries == Approx(0.56).margin(0.005));
  CHECK(types[wire::type::kAaaa] / kEntries == Approx(0.25).margin(0.005));
  CHECK(types[wire::type::kTxt] / kEntries == Approx(0.19).margin(0.005));
  CHECK(static_cast<double>(payload) / kEntries == Approx(111).margin(1.5));
}

TEST_CASE("generated traffic is the same on every platform, and differs by seed") {
  GeneratorSettings settings{
      .mix = {.cname_share = 0.3, .negative_share = 0.2, .dnssec_share = 0.3, .ecs_share = 0.2},
      .responses = 20'000,
      .flood_share = 0.1};
  const uint64_t digest = digest_of(settings);
  CHECK(digest == 0x2D16777B2EACBBB5);
  settings.mix.seed = 2;
  CHECK(digest_of(settings) != digest);
}

TEST_CASE("each query precedes its response, at the rate asked for") {
  std::vector<int64_t> times;
  uint16_t id = 0;
  for_each_event({.responses = 1001, .rate = 250}, [&](const formats::Event& event) {
    REQUIRE(event.message.is_response() == (times.size() % 2 == 1));
    if (event.message.is_response()) REQUIRE(event.message.id() == id);
    id = event.message.id();
    times.push_back(event.time_ns);
  });
  REQUIRE(times.size() == 2002);
  CHECK(std::ranges::is_sorted(times));
  CHECK(times[2000] - times[0] == 4'000'000'000);
}

TEST_CASE("the shares of aliases, denials, signatures and tailored answers are as asked") {
  GeneratorSettings settings = flat_traffic();
  settings.mix = {
      .cname_share = 0.3, .negative_share = 0.15, .dnssec_share = 0.4, .ecs_share = 0.2};
  const auto share_with = [&](uint16_t type) {
    return share_of(settings, [&](const auto& message) { return has_type(message, type); });
  };
  CHECK(share_with(wire::type::kCname) == Approx(0.3).margin(0.015));
  CHECK(share_with(wire::type::kSoa) == Approx(0.15).margin(0.015));
  CHECK(share_with(wire::type::kRrsig) == Approx(0.4).margin(0.015));
  CHECK(share_with(wire::type::kNsec) == Approx(0.15 * 0.4).margin(0.015));
  CHECK(share_of(settings, [](const auto& message) {
          return message.rcode() == wire::rcode::kNxDomain;
        }) == Approx(0.1).margin(0.015));
  CHECK(share_of(settings, [](const auto& message) {
          return message.client_subnet().value().scope_prefix == 24;
        }) == Approx(0.2 * 0.85).margin(0.015));
}

TEST_CASE("aliases share their targets, and an RRset is the same wherever it appears") {
  GeneratorSettings settings = flat_traffic();
  settings.mix = {.ttls = {7, 11}, .cname_share = 1, .cname_targets = 10};
  std::map<std::string, std::string> final_sets;  // owner and type, to TTLs and data
  std::set<uint32_t> ttls;
  size_t differences = 0;
  wire::AnswerReader reader;
  for_each_event(settings, [&](const formats::Event& event) {
    const wire::Answer answer = reader.read(event.message, event.message.qname());
    std::string set;
    for (const wire::Record& record : answer.records) {
      ttls.insert(record.ttl);
      if (record.type == wire::type::kCname) continue;
      set.append(std::to_string(record.ttl)).append(as_text(record.data));
    }
    const wire::Record& last = answer.records.back();
    const std::string key = to_text(last.owner) + wire::type_to_text(last.type);
    differences += final_sets.emplace(key, set).first->second == set ? 0 : 1;
  });
  CHECK(final_sets.size() == 10 * 3);
  CHECK(differences == 0);
  CHECK(ttls == std::set<uint32_t>{7, 11});
}

TEST_CASE("a flood never repeats a name and stays in one zone") {
  GeneratorSettings settings = flat_traffic();
  settings.flood_share = 1;
  std::set<std::string> names, zones;
  for_each_event(settings, [&](const formats::Event& event) {
    if (event.message.rcode() != wire::rcode::kNxDomain) FAIL();
    names.insert(to_text(event.message.qname()));
    zones.insert(to_text(event.message.qname().parent()));
  });
  CHECK(names.size() == settings.responses);
  CHECK(zones == std::set<std::string>{"flooded.test."});
}

TEST_CASE("settings out of range are refused") {
  const auto make = [](const GeneratorSettings& settings) { TrafficGenerator{settings}; };
  CHECK_THROWS_WITH(make({.names = 0}), ContainsSubstring("names"));
  CHECK_THROWS_WITH(make({.zipf_skew = NAN}), ContainsSubstring("skew"));
  CHECK_THROWS_WITH(make({.rate = 0}), ContainsSubstring("rate"));
  CHECK_THROWS_WITH(make({.rate = 1e-9}), ContainsSubstring("2106"));
  CHECK_THROWS_WITH(make({.clients = 0}), ContainsSubstring("clients"));
  CHECK_THROWS_WITH(make({.mix = {.ttls = {}}}), ContainsSubstring("TTL"));
  CHECK_THROWS_WITH(make({.mix = {.cname_share = 0.7, .negative_share = 0.7}}),
                    ContainsSubstring("100%"));
}

}  // namespace
}  // namespace dnscachesim::replay
