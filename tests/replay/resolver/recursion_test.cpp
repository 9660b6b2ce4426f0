// The queries that a recursor sends, counted by hand.
#include "replay/resolver/profiles/profile.h"
#include "support/catch.h"
#include "support/script.h"

using namespace dnscachesim;
using namespace dnscachesim::replay;
using namespace std::chrono_literals;
using test::address;
using test::MessageText;
using test::Played;
using test::Script;

namespace {

Model model_of(std::string_view resolver, bool minimises = true) {
  Model model = choose_profile(resolver).profile->model;
  model.recursion.value().minimises = minimises;
  model.recursion.value().server_lookups = 0;
  return model;
}

uint64_t queries(const Script& script, const Model& model) {
  return script.play(model).outcome.stats.upstream_queries;
}

MessageText denial(const std::string& question, const std::string& zone, uint16_t rcode) {
  return {.question = question,
          .rcode = rcode,
          .authority = {zone + " 60 IN SOA ns.example. admin.example. 1 1 1 1 60"}};
}

const MessageText kChain{
    .question = "www.shop.com. IN A",
    .answer = {"www.shop.com. 600 IN CNAME edge.cdn.net.", "edge.cdn.net. 10 IN A 192.0.2.1"}};

}  // namespace

TEST_CASE("delegations are followed once, and live a day") {
  const Model model = model_of(GENERATE("unbound", "bind", "pdns", "knot"));
  Script script;
  CHECK(queries(script.at(0, address("www.shop.com.", 60)), model) == 3);
  CHECK(queries(script.at(1, address("api.shop.com.", 60)), model) == 4);
  CHECK(queries(script.at(2, address("other.com.", 60)), model) == 6);
  CHECK(queries(script.at(90'000, address("www.shop.com.", 60)), model) == 9);
}

TEST_CASE("the suffix list's ICANN section and the SOAs seen give the zone cuts") {
  const Model model = model_of("bind", false);
  CHECK(queries(Script().at(0, address("www.shop.co.uk.", 60)), model) == 3);
  CHECK(queries(Script().at(0, address("a.github.io.", 60)).at(1, address("b.github.io.", 60)),
                model) == 4);
  CHECK(queries(Script().at(0, denial("a.eu.shop.com. IN A", "eu.shop.com.", 0)), model) == 4);
  CHECK(queries(Script().at(0, denial("www.none.com. IN A", "com.", 3)), model) == 2);
  CHECK(queries(Script().at(0, denial("shop.com. IN DS", "com.", 0)), model) == 2);
}

TEST_CASE("each link of a chain is a fetch of its own, and a live alias is not asked for again") {
  const Model model = model_of(GENERATE("unbound", "bind", "pdns", "knot"));
  CHECK(queries(Script().at(0, kChain), model) == 6);
  CHECK(queries(Script().at(0, kChain).at(20, kChain), model) == 7);
}

TEST_CASE("each resolver minimises in its own way") {
  Script deep;
  deep.at(0, address("a.b.c.shop.com.", 60)).at(1, address("x.b.c.shop.com.", 60));
  CHECK(queries(deep, model_of("unbound", false)) == 3 + 1);
  for (const char* resolver : {"unbound", "bind", "pdns"})
    CHECK(queries(deep, model_of(resolver)) == 5 + 1);
  CHECK(queries(deep, model_of("knot")) == 4 + 2);

  const MessageText six{.question = "www.shop.com. IN AAAA",
                        .answer = {"www.shop.com. 60 IN AAAA ::1"}};
  CHECK(queries(Script().at(0, six), model_of("bind")) == 3);
  CHECK(queries(Script().at(0, six), model_of("unbound")) == 4);
  CHECK(queries(Script().at(0, address("www.shop.com.", 60)).at(1, six), model_of("unbound")) == 4);
  CHECK(Script().at(0, six).at(1, address("www.shop.com.", 60)).play(model_of("unbound")).trace ==
        "mm");
}

TEST_CASE("a very deep name takes at most ten minimised steps") {
  std::string name = "shop.com.";
  for (int label = 0; label < 30; ++label) name.insert(0, "a.");
  CHECK(queries(Script().at(0, address(name, 60)), model_of("unbound")) == 11);
}

TEST_CASE("a minimised step's assumed answer gives way to the real one, as of when it came") {
  const Model model = model_of(GENERATE("unbound", "pdns"));
  const auto trace = [&](double second) {
    return Script()
        .at(0, address("a.eu.shop.com.", 60))
        .at(second, address("eu.shop.com.", 20))
        .play(model)
        .trace;
  };
  CHECK(trace(19) == "mH");
  CHECK(trace(21) == "mm");
}

TEST_CASE(
    "PowerDNS repeats an expired step above an alias, and trusts the root's denial of a TLD") {
  const MessageText alias{
      .question = "a.eu.shop.com. IN A",
      .answer = {"a.eu.shop.com. 9000 IN CNAME shop.com.", "shop.com. 9000 IN A 192.0.2.1"}};
  Script script;
  script.at(0, alias).at(4000, alias);
  CHECK(script.play(model_of("pdns@4.8")).trace == "mm");
  CHECK(script.play(model_of("pdns@4.8")).outcome.stats.misses_by(MissCause::kExpired) == 1);
  CHECK(script.play(model_of("pdns@4.8", false)).trace == "mH");

  Script junk;
  junk.at(0, denial("a.lan. IN A", ".", 3)).at(1, denial("b.lan. IN A", ".", 3));
  CHECK(junk.play(model_of("pdns")).trace == "mH");
  CHECK(junk.play(model_of("bind")).trace == "mm");
}

TEST_CASE("identical upstream queries go out as one, and a given fetch time is the whole fetch's") {
  Model model = model_of("bind");
  model.fetch_time.fixed = 100ms;
  const Stats stats = Script()
                          .at(0, address("a.shop.com.", 60))
                          .at(0.01, address("b.shop.com.", 60))
                          .play(model)
                          .outcome.stats;
  CHECK(stats.upstream_queries == 4);
  CHECK(stats.upstream_fetches == 2);
  CHECK(stats.latency().mean == Approx(0.1));
}

TEST_CASE("delegations take room, and are fetched again once evicted") {
  Script script;
  script.at(0, address("www.shop.com.", 600)).at(1, address("www.other.net.", 600));
  script.at(2, address("api.shop.com.", 600));
  CHECK(script.play(model_of("bind")).outcome.stats.upstream_queries == 7);
  CHECK(script.play(model_of("bind"), {.capacity = {.limit = 3}}).outcome.stats.upstream_queries ==
        9);
}

TEST_CASE("Unbound's message dies with an evicted RRset, though that is stored again") {
  Model model = model_of("unbound");
  model.recursion.reset();
  model.rrset_pool.own = {.limit = 3};
  Script script;
  script.at(0, kChain).at(1, address("a.test.", 60)).at(2, address("b.test.", 60));
  script.at(3, kChain).at(4, kChain);
  const Played played = script.play(model);
  CHECK(played.trace == "mmmmH");
  CHECK(played.outcome.stats.misses_by(MissCause::kEvicted) == 1);
}

TEST_CASE("Unbound's denials end with their zone's one SOA, and before 1.20 revive with it") {
  Script script;
  script.at(0, denial("a.shop.com. IN A", "shop.com.", 3))
      .at(50, denial("b.shop.com. IN A", "shop.com.", 3));
  Script late = script;
  CHECK(late.at(70, denial("b.shop.com. IN A", "shop.com.", 3))
            .play(model_of("unbound@1.17"))
            .trace == "mmm");
  script.at(65, denial("c.shop.com. IN A", "shop.com.", 3))
      .at(70, denial("b.shop.com. IN A", "shop.com.", 3));
  CHECK(script.play(model_of("unbound@1.17")).trace == "mmmH");
  CHECK(script.play(model_of("unbound@1.20")).trace == "mmmm");
}

TEST_CASE("after a long outage, Unbound shuns a server for a quarter of an hour") {
  Model model = model_of("unbound");
  model.disruptions.outage = {5s, 400s};
  Script script;
  script.at(0, address("www.shop.com.", 1));
  for (int second = 10; second < 400; second += 10)
    script.at(second, address("n" + std::to_string(second) + ".shop.com.", 1));
  script.at(700, address("late.shop.com.", 1)).at(1400, address("later.shop.com.", 1));
  CHECK(script.play(model).outcome.stats.failed == 39 + 1);
  model.retries.blocks_for = {};
  CHECK(script.play(model).outcome.stats.failed == 39);
}
