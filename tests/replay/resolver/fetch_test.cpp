// Fetches that take time.
#include "support/catch.h"
#include "support/script.h"

using namespace dnscachesim;
using namespace dnscachesim::replay;
using namespace std::chrono_literals;
using test::address;
using test::alias;
using test::MessageText;
using test::Played;
using test::Script;

namespace {

Model taking(Micros time, Model model = {}) {
  model.fetch_time.fixed = time;
  return model;
}

}  // namespace

TEST_CASE("an entry exists, and starts to age, when its answer arrives") {
  Script script;
  for (const double time : {0.9, 1.0, 1.099999, 1.1, 10.9, 11.0})
    script.at(time, address("a.test.", 10));
  const Played played = script.play(taking(200ms));
  CHECK(played.trace == "mjjHHm");
  const Stats& stats = played.outcome.stats;
  CHECK(stats.upstream_fetches == 2);
  CHECK(stats.miss_causes == MissCounts{3, 1, 0, 0});
  CHECK(stats.latency().mean == Approx(0.500001 / 6));
  CHECK(stats.latency().p50 == Approx(0.000001));
  CHECK(stats.latency().p90 == Approx(0.2));
}

TEST_CASE("a resolver that joins nothing fetches for each miss") {
  Script script;
  script.at(0, address("a.test.", 10)).at(0.1, address("a.test.", 10));
  script.at(0.25, address("a.test.", 10));
  const Played played = script.play(taking(200ms, {.joins_fetches = false}));
  CHECK(played.trace == "mmH");
  CHECK(played.outcome.stats.upstream_fetches == 2);
  CHECK(played.outcome.stats.latency().mean == Approx(0.4 / 3));
}

TEST_CASE("a lookup that joins has the cause of the miss that it joined") {
  Script script;
  script.at(0, address("a.test.", 10)).at(1, address("b.test.", 60));
  script.at(9.9, address("a.test.", 1)).at(10.05, address("a.test.", 10));
  const Played played = script.play(taking(200ms), {.capacity = {.limit = 1}});
  CHECK(played.trace == "mmmj");
  CHECK(played.outcome.stats.misses_by(MissCause::kEvicted) == 2);
}

TEST_CASE("questions whose aliases lead to one expired target share its fetch") {
  Script script;
  script.at(0, alias("a.test.", 10)).at(1, alias("b.test.", 9));
  script.at(20, alias("a.test.", 10)).at(20.1, alias("b.test.", 10));
  CHECK(script.play(taking(200ms, {.storage = Storage::kRrsets})).trace == "mmmj");
}

TEST_CASE("a message that is rebuilt from shared RRsets is a miss that waits for nothing") {
  Script script;
  script.at(0, alias("a.test.", 10)).at(20, alias("b.test.", 10)).at(21, alias("a.test.", 9));
  const Played played = script.play(taking(300ms, {.storage = Storage::kMessagesOverRrsets}));
  CHECK(played.trace == "mmm");
  CHECK(played.outcome.stats.upstream_fetches == 2);
  CHECK(played.outcome.stats.latency().mean == Approx(0.2));
}

TEST_CASE("one refresh serves all who come while it is under way") {
  Script script;
  script.at(0, address("a.test.", 10)).at(9.5, address("a.test.", 1));
  script.at(9.9, address("a.test.", 1)).at(10.1, address("a.test.", 10));
  script.at(11, address("a.test.", 9));
  const Played prefetched = script.play(taking(800ms, {.prefetch = {.share = 0.1}}));
  CHECK(prefetched.trace == "mHHjH");
  CHECK(prefetched.outcome.stats.prefetches == 1);
  const Played stale = script.play(taking(950ms, {.stale_window = 60}));
  CHECK(stale.outcome.stats.stale_hits == 2);
  CHECK(stale.outcome.stats.upstream_fetches == 2);
}

TEST_CASE("a lookup fails on SERVFAIL, cached or joined, and after five seconds") {
  const MessageText failure{.question = "a.test. IN A", .rcode = 2};
  const Played failing =
      Script().at(0, failure).at(0.1, failure).at(1, failure).play(taking(200ms));
  CHECK(failing.trace == "mjH");
  CHECK(failing.outcome.stats.failed == 3);
  const Stats slow = Script()
                         .at(0, address("a.test.", 60))
                         .at(1, address("a.test.", 60))
                         .play(taking(6s))
                         .outcome.stats;
  CHECK(slow.failed == 1);
  CHECK(slow.latency().mean == Approx(5));
}

TEST_CASE("an answer that is on its way keeps its records and extended errors") {
  MessageText response = alias("a.test.", 60);
  response.flags += " edns";
  response.options = {{15, std::string("\0\3stale", 7)}};
  Script script;
  script.at(0, response).at(0.1, alias("b.test.", 30)).at(1, response);
  const Storage storage = GENERATE(Storage::kMessages, Storage::kRrsets);
  const Played slow = script.play(taking(200ms, {.storage = storage}));
  CHECK(slow.trace == "mmH");
  CHECK(slow.outcome.allocated_bytes == script.play({.storage = storage}).outcome.allocated_bytes);
}

TEST_CASE("percentiles are within 3% at every scale, and stats add up") {
  const double scale = GENERATE(1.0, 37.0, 4900.0);
  Stats half{.all = {1000, 500}};
  for (int i = 1; i <= 500; ++i) half.waits.add(2 * scale * i);
  Stats both = half;
  both.add(half);
  CHECK(both.all.lookups == 2000);
  const Latency latency = both.latency();
  CHECK(latency.mean == Approx(250.5e-6 * scale));
  CHECK(latency.p50 == 0);
  CHECK(latency.p90 == Approx(800e-6 * scale).epsilon(0.03));
  CHECK(latency.p99 == Approx(980e-6 * scale).epsilon(0.03));
}
