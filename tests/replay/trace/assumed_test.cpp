#include "replay/trace/assumed/completion.h"
#include "replay/trace/assumed/pairing.h"
#include "support/catch.h"
#include "support/decoded.h"
#include "support/logs.h"

namespace dnscachesim::test {
namespace {

using Lines = std::vector<std::string>;

struct Completed {
  Decoded response;
  bool ttl_is_assumed;
  replay::AssumedCounts counts;
};

// Completes the last event of `text`, with an assumed TTL of 77 s.
Completed complete(const std::string& text, const std::vector<MessageText>& captured = {}) {
  replay::LearnedAnswers learned;
  for (const MessageText& response : captured) {
    const std::vector<uint8_t> bytes = encode(response);
    wire::Message message;
    REQUIRE(message.parse(bytes) == wire::ParseError::kNone);
    learned.learn(message);
  }
  replay::Completion completion(std::move(learned), 77);
  LogReading log = read_log(text);
  formats::Event& event = log.batch.events.back();
  const bool assumed = completion.complete(event, log.batch);
  return {decode(event.message.bytes()), assumed, completion.counts()};
}

std::string unbound(const std::string& body) {
  return "[1773482401] unbound[7:0] info: ::1 " + body;
}

MessageText address_with_ttl(int ttl) {
  return {.answer = {"www.example.com. " + std::to_string(ttl) + " IN CNAME cdn.example.com.",
                     "cdn.example.com. 900 IN A 192.0.2.9"}};
}

TEST_CASE("a bare query gets one stand-in record that lives for the assumed TTL") {
  const auto [type, size] = GENERATE(table<std::string, size_t>(
      {{"A", 4}, {"AAAA", 16}, {"TXT", 64}, {"MX", 19}, {"HTTPS", 19}, {"SOA", 54}, {"ANY", 4}}));
  const Completed done = complete(unbound("a.example. " + type + " IN"));
  CHECK(done.response.flags == "qr rd ra");
  REQUIRE(done.response.records.size() == 1);
  CHECK(done.response.records[0].ttl == 77);
  CHECK(done.response.records[0].data.size() == size);
  CHECK(done.ttl_is_assumed);
  CHECK(done.counts.records == 1);
}

TEST_CASE("a denial gets an SOA, and a failure gets nothing") {
  const Completed denial = complete(unbound("a.example. A IN NXDOMAIN 0.1 0 40"));
  CHECK(denial.response.outline() == Lines{"a.example. 77 SOA"});
  CHECK(denial.response.records[0].data.back() == 77);
  const Completed failure = complete(unbound("a.example. A IN SERVFAIL 0.1 0 40"));
  CHECK(failure.response.records.empty());
  CHECK(failure.counts.ttls + failure.counts.records == 0);
}

TEST_CASE("the longest-lived captured answer is learned, in any letter case") {
  const Completed done =
      complete(unbound("WWW.example.com. A IN"),
               {address_with_ttl(20), address_with_ttl(60), address_with_ttl(40)});
  CHECK(done.response.outline() == Lines{"www.example.com. 60 CNAME", "cdn.example.com. 900 A"});
  CHECK_FALSE(done.ttl_is_assumed);
  CHECK(done.counts.learned == 1);
  CHECK(done.counts.records == 0);
}

TEST_CASE("what the log says comes before what was learned") {
  const std::vector captured{address_with_ttl(60)};
  CHECK(complete(unbound("www.example.com. A IN NXDOMAIN 0.1 0 40"), captured).counts.learned == 0);
  CHECK(complete("time,name,type,ttl\n1,www.example.com,A,5\n", captured).response.outline() ==
        Lines{"www.example.com. 5 CNAME", "cdn.example.com. 5 A"});
  CHECK(complete("Mar 14 10:00:01 dnsmasq[7]: query[A] www.example.com from ::1\n"
                 "Mar 14 10:00:01 dnsmasq[7]: cached www.example.com is 192.0.2.1\n",
                 captured)
            .response.outline() == Lines{"www.example.com. 60 A"});
}

// Each word is a query or reply for a name at a second, as in `qa0`. Gives those that are lookups.
std::string lookups_among(const Lines& words) {
  replay::Pairing pairing;
  std::string kept;
  for (const std::string& word : words) {
    LogReading log =
        read_log(unbound(word.substr(1, 1) + ". A IN" + (word[0] == 'r' ? " NOERROR" : "")));
    formats::Event& event = log.batch.events.at(0);
    event.time_ns = std::stoi(word.substr(2)) * formats::kNanosPerSecond;
    if (pairing.is_lookup(event)) kept += (kept.empty() ? "" : " ") + word;
  }
  return kept;
}

TEST_CASE("queries and replies from separate files count once") {
  CHECK(lookups_among({"qa0", "qb0", "ra0", "qc0", "rb0", "rc0"}) == "qa0 qb0 rc0");
  CHECK(lookups_among({"ra0", "rb0", "qa0", "qb0", "rc1", "qc1"}) == "ra0 rb0 rc1");
  SECTION("when replies start late") {
    CHECK(lookups_among({"qa0", "qa1", "ra1", "qa2", "ra2"}) == "qa0 qa1 qa2");
  }
  SECTION("when replies stop") {
    CHECK(lookups_among({"qa0", "ra0", "qb5", "qc20", "qd21"}) == "qa0 qc20 qd21");
  }
  SECTION("and those of unrelated servers all count") {
    CHECK(lookups_among({"qa0", "rb0", "qc1", "rd1"}) == "qa0 rb0 qc1 rd1");
  }
}

}  // namespace
}  // namespace dnscachesim::test
