// The rules that what-if flags and resolver profiles change.
#include "replay/resolver/capture/router.h"
#include "support/catch.h"
#include "support/script.h"

using namespace dnscachesim;
using namespace dnscachesim::replay;
using test::address;
using test::alias;
using test::MessageText;
using test::Script;

namespace {

MessageText no_such_name(const std::string& type) {
  return {.question = "gone.test. IN " + type,
          .rcode = 3,
          .authority = {"test. 60 IN SOA ns.test. admin.test. 1 1 1 1 60"}};
}

}  // namespace

TEST_CASE("a TTL floor gains hits, some of them past the real TTL or changed") {
  Script script;
  script.at(0, address("a.test.", 10)).at(5, address("a.test.", 5)).at(20, address("a.test.", 10));
  script.at(40, address("a.test.", 10, "192.0.2.2")).at(60, address("a.test.", 10));
  const auto played = script.play({.ttl = {.min = 60}, .tracks_freshness = true});
  CHECK(played.trace == "mHHHm");
  CHECK(played.outcome.stats.hits_past_ttl == 2);
  CHECK(played.outcome.stats.hits_changed == 1);
}

TEST_CASE("a prefetch is used only if it saves a miss") {
  Script script;
  script.at(0, address("a.test.", 100)).at(89, address("a.test.", 11));
  script.at(90, address("a.test.", 10));   // refreshes until 190
  script.at(185, address("a.test.", 15));  // uses that, and refreshes until 285
  script.at(187, address("a.test.", 13)).at(285, address("a.test.", 100));
  const auto played = script.play({.prefetch = {.share = 0.1}});
  CHECK(played.trace == "mHHHHm");
  CHECK(played.outcome.stats.prefetches == 2);
  CHECK(played.outcome.stats.unused_prefetches == 1);
  CHECK(played.outcome.stats.upstream_fetches == 4);
}

TEST_CASE("stale data answers within its window, and outlives a failure") {
  const MessageText failure{.question = "a.test. IN A", .rcode = 2};
  Script script;
  script.at(0, address("a.test.", 10))
      .at(15, failure)
      .at(39, address("a.test.", 10))
      .at(45, address("a.test.", 4))
      .at(79, address("a.test.", 10));
  const auto played = script.play({.stale_window = 30});
  CHECK(played.trace == "mHHHm");
  CHECK(played.outcome.stats.stale_hits == 2);
  CHECK(played.outcome.stats.upstream_fetches == 4);
}

TEST_CASE("a sweep frees the room of expired entries") {
  Script script;
  script.at(0, address("long.test.", 600))
      .at(0, address("short.test.", 5))
      .at(10, address("new.test.", 600))
      .at(11, address("long.test.", 589));
  const CacheSpec two{.capacity = {.limit = 2}};
  CHECK(script.play({}, two).trace == "mmmm");
  CHECK(script.play({.sweep_interval = 10}, two).trace == "mmmH");
  CHECK(script.play({.sweep_interval = 11}, two).trace == "mmmm");
}

TEST_CASE("the last second is served only where the model says so") {
  Script script;
  script.at(0, address("a.test.", 10)).at(10, address("a.test.", 0)).at(11, address("a.test.", 10));
  CHECK(script.play().trace == "mmH");
  CHECK(script.play({.expiry = Expiry::kLastSecond}).trace == "mHm");
}

TEST_CASE("the three kinds of storage treat a shared target differently") {
  Script script;
  script.at(0, alias("a.test.", 60)).at(1, address("cdn.test.", 59)).at(50, alias("b.test.", 10));
  script.at(61, alias("b.test.", 60)).at(62, alias("a.test.", 59));
  CHECK(script.play().trace == "mmmHm");
  CHECK(script.play({.storage = Storage::kMessagesOverRrsets}).trace == "mHmmm");
  CHECK(script.play({.storage = Storage::kRrsets}).trace == "mHmmH");
}

TEST_CASE("a truncated response and its retry cost one fetch at most") {
  const MessageText truncated{.question = "a.test. IN A", .flags = "qr tc rd ra"};
  Script script;
  for (const uint32_t second : {0, 30, 70})
    script.at(second, truncated).at(second, alias("a.test.", 60), formats::Transport::kStream);
  for (const Storage storage : {Storage::kMessages, Storage::kRrsets}) {
    CHECK(script.play({.storage = storage}).outcome.stats.all.hits == 4);
    const Stats stale = script.play({.storage = storage, .stale_window = 60}).outcome.stats;
    CHECK(stale.stale_hits == 1);
    CHECK(stale.upstream_fetches == 2);
  }
}

TEST_CASE("NXDOMAIN covers other types only where the model says so") {
  Script script;
  script.at(0, no_such_name("A")).at(1, no_such_name("AAAA"));
  CHECK(script.play({.storage = Storage::kRrsets}).trace == "mm");
  CHECK(script.play({.storage = Storage::kRrsets, .nxdomain_covers_types = true}).trace == "mH");
}

TEST_CASE("the warm-up is left out of the counts and kept in the timeline") {
  const auto played = Script()
                          .at(0, address("a.test.", 60))
                          .at(9, address("a.test.", 51))
                          .at(10, address("a.test.", 50))
                          .play({.warmup = 10});
  CHECK(played.outcome.stats.all.lookups == 1);
  CHECK(played.outcome.stats.misses_by(MissCause::kFirstSeen) == 0);
  CHECK(played.outcome.timeline.back().count.lookups == 3);
}

TEST_CASE("one more node takes its share of the keys, and no other key moves") {
  int moved = 0;
  for (uint64_t key = 0; key < 10'000; ++key) {
    const uint32_t before = consistent_node(mix_bits(key), 9);
    const uint32_t after = consistent_node(mix_bits(key), 10);
    if (after != before && after != 9) FAIL("key " << key);
    moved += after != before ? 1 : 0;
  }
  CHECK(moved == Approx(1000).margin(100));
}

TEST_CASE("routing by domain keeps a registered domain on one node") {
  Script script;
  for (int i = 0; i < 20; ++i)
    script.at(0, address("host" + std::to_string(i) + ".example.co.uk.", 60));
  CHECK(script.play({.nodes = 4, .routing = Routing::kDomain}).outcome.load_skew() == 4);
  CHECK(script.play({.nodes = 4, .routing = Routing::kName}).outcome.load_skew() < 3);
}
