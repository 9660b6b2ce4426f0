#include "cache/api/dnscachesim/response_cache.h"
#include "support/catch.h"
#include "support/script.h"

using namespace dnscachesim;
using namespace dnscachesim::replay;
using namespace std::string_literals;
using test::address;
using test::MessageText;
using test::Script;

namespace {

using Causes = std::array<uint64_t, 4>;  // first seen, expired, evicted, uncacheable

MessageText denial(uint16_t rcode, uint32_t ttl, uint32_t minimum) {
  return {.question = "gone.test. IN A",
          .rcode = rcode,
          .authority = {"test. " + std::to_string(ttl) + " IN SOA ns.test. admin.test. 1 1 1 1 " +
                        std::to_string(minimum)}};
}

MessageText with_flags(MessageText message, const std::string& flags) {
  message.flags += " " + flags;
  return message;
}

// The second at which the same response, sent again, first misses.
uint32_t lifetime_of(const MessageText& response) {
  uint32_t live = 0;
  uint32_t dead = 200'000;
  if (Script().at(0, response).at(0, response).play().trace == "mm") return 0;
  while (live + 1 < dead) {
    const uint32_t middle = (live + dead) / 2;
    (Script().at(0, response).at(middle, response).play().trace == "mH" ? live : dead) = middle;
  }
  return dead;
}

}  // namespace

TEST_CASE("lifetimes follow the records, within the limits") {
  CHECK(lifetime_of(address("a.test.", 60)) == 60);
  CHECK(lifetime_of(address("a.test.", 0)) == 0);
  CHECK(lifetime_of(address("a.test.", 4294967295)) == 86400);
  CHECK(lifetime_of({.question = "a.test. IN A",
                     .answer = {"a.test. 300 IN CNAME b.test.", "b.test. 20 IN A 192.0.2.1"}}) ==
        20);
  CHECK(lifetime_of({.question = "a.test. IN A",
                     .answer = {"a.test. 300 IN A 192.0.2.1"},
                     .authority = {"test. 40 IN NS ns.test."}}) == 40);
  CHECK(lifetime_of(with_flags(address("a.test.", 60), "edns")) == 60);
  CHECK(lifetime_of(denial(3, 900, 120)) == 120);
  CHECK(lifetime_of(denial(0, 30, 120)) == 30);
  CHECK(lifetime_of(denial(3, 9000, 9000)) == 3600);
  CHECK(lifetime_of({.rcode = 2}) == 5);
  CHECK(lifetime_of({.rcode = 3}) == 0);
  CHECK(lifetime_of({.rcode = 5}) == 0);
  CHECK(lifetime_of({.authority = {"com. 300 IN NS ns.com."}}) == 0);
}

TEST_CASE("letter case and DO share an entry; type, class and CD do not") {
  const auto played = Script()
                          .at(0, address("a.test.", 60))
                          .at(0, address("A.TEST.", 60))
                          .at(0, with_flags(address("a.test.", 60), "edns do"))
                          .at(0, with_flags(address("a.test.", 60), "cd"))
                          .at(0, {.question = "a.test. IN TXT", .answer = {"a.test. 60 IN TXT x"}})
                          .at(0, {.question = "a.test. CH TXT", .answer = {"a.test. 60 CH TXT x"}})
                          .play();
  CHECK(played.trace == "mHHmmm");
}

TEST_CASE("client subnets split entries as far as the scope says") {
  const auto from = [](const std::string& network, char scope) {
    MessageText response = with_flags(address("a.test.", 60), "edns");
    response.options = {{8, "\0\1\x18"s + scope + network}};
    return response;
  };
  Script script;
  script.at(0, from("\1\2\3", 16)).at(0, from("\1\2\4", 16)).at(0, from("\1\5\3", 16));
  script.at(0, from("\7\7\7", 0)).at(0, address("a.test.", 60));
  CHECK(script.play().trace == "mHmmH");
  CHECK(script.play({.key = {.ecs = {cache::EcsRule::Mode::kOff}}}).trace == "mHHHH");
  CHECK(script.play({.key = {.ecs = {cache::EcsRule::Mode::kPrefix, 8, 56}}}).trace == "mHHmm");
}

TEST_CASE("each miss has one cause") {
  Script script;
  script.at(0, address("a.test.", 60)).at(0, address("b.test.", 5));
  script.at(1, address("a.test.", 59));  // more room would have kept it
  script.at(9, address("b.test.", 5));   // no room would have
  script.at(20, address("b.test.", 5));  // still held, but expired
  script.at(20, address("zero.test.", 0));
  CHECK(script.play({}, {.capacity = {.limit = 1}}).outcome.stats.miss_causes ==
        Causes{2, 2, 1, 1});
}

TEST_CASE("a truncated response stores nothing, and its retry is a hit that does") {
  const MessageText truncated{.question = "a.test. IN A", .flags = "qr tc rd ra"};
  const auto played = Script()
                          .at(0, truncated)
                          .at(0, address("a.test.", 60), formats::Transport::kStream)
                          .at(1, truncated)
                          .play();
  CHECK(played.trace == "mHH");
  CHECK(played.outcome.stats.upstream_fetches == 1);
  CHECK(Script()
            .at(0, truncated)
            .at(0, truncated)
            .at(30, address("a.test.", 60), formats::Transport::kStream)
            .play()
            .trace == "mmm");
}

TEST_CASE("an entry gains DNSSEC records on a hit, and keeps its expiry") {
  MessageText is_signed = with_flags(address("a.test.", 30), "edns do");
  is_signed.answer.emplace_back(
      "a.test. 30 IN RRSIG A 13 2 60 20300101000000 20200101000000 1 test. " +
      std::string(88, 'A'));
  Script script;
  script.at(0, address("a.test.", 60));
  const uint64_t unsigned_bytes = script.play().outcome.allocated_bytes;
  script.at(30, is_signed).at(31, is_signed).at(59, address("a.test.", 1));
  CHECK(script.play().outcome.allocated_bytes > unsigned_bytes + 84);
  CHECK(script.at(60, address("a.test.", 60)).play().trace == "mHHHm");
}

TEST_CASE("an evicted key is stored again with its recovered TTL") {
  Script script;
  script.at(0, address("a.test.", 60))
      .at(1, address("b.test.", 60))
      .at(55, address("a.test.", 5))
      .at(110, address("a.test.", 10));
  CHECK(script.play({}, {.capacity = {.limit = 1}}).trace == "mmmH");
}

TEST_CASE("an entry stored with a TTL that proves to have been lowered ends at once") {
  Script script;
  script.at(0, address("a.test.", 3600));
  for (uint32_t second = 4000; second < 4300; second += 60)
    script.at(second, address("a.test.", 30));
  CHECK(script.play().outcome.stats.miss_causes == Causes{1, 5, 0, 0});
}

TEST_CASE("verification fails if an entry is not what was stored") {
  Script script;
  script.at(0, address("a.test.", 60)).at(1, address("a.test.", 59));
  Verifier verifier;
  Driver driver;
  replay::Run& run = driver.simulate({}, {.verifier = &verifier});
  run.feed(script.lookups().first(1));
  const cache::Cache& cache = run.stores().front()->cache();
  cache.for_each([&](cache::Handle entry) {
    cache::KeyBuffer scratch;
    const Bytes key = cache.key(entry, scratch).bytes();
    const_cast<uint8_t*>(key.data())[key.size() + 1] ^= 1;  // the address's first byte
  });
  CHECK_THROWS_WITH(run.feed(script.lookups().last(1)), ContainsSubstring("a.test. A"));
}

TEST_CASE("the installed library has the hits of the generic model, under every policy") {
  const cache::PolicyInfo& policy = GENERATE(from_range(cache::policies()));
  CAPTURE(policy.name);
  ResponseCache library({.max_entries = 12, .policy = std::string(policy.name)});
  Script script;
  SplitMix numbers(3);
  uint64_t hits = 0;
  for (uint32_t i = 0; i < 1500; ++i) {
    const auto number = static_cast<uint32_t>(numbers.below(1 + numbers.below(30)));
    MessageText response = address("n" + std::to_string(number) + ".test.", 3 + 4 * number);
    if (number % 7 == 3) response = {.question = response.question, .rcode = 2};
    if (numbers.below(5) == 0) response.flags += " cd";
    const MessageText query{.question = response.question, .flags = response.flags.substr(3)};
    script.at(i, response);
    if (library.answer(encode(query), i).empty()) {
      library.store(encode(response), i);
    } else {
      ++hits;
    }
  }
  Driver driver;
  replay::Run& run = driver.simulate({}, {.policy = policy.make, .capacity = {.limit = 12}});
  run.feed(script.lookups());
  const Outcome outcome = run.finish();
  CHECK(outcome.stats.all.hits == hits);
  CHECK(outcome.allocated_bytes == library.memory().allocated_bytes);
}
