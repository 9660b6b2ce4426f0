// A cache answers from what it holds, whatever the capture shows now.
#include "replay/resolver/profiles/profile.h"
#include "support/catch.h"
#include "support/script.h"

using namespace dnscachesim;
using namespace dnscachesim::replay;
using test::address;
using test::MessageText;
using test::Played;
using test::Script;

namespace {

const Model kRrsets{.storage = Storage::kRrsets};
const MessageText kFailure{.question = "www.test. IN A", .rcode = 2};

MessageText through(const std::string& target, uint32_t target_ttl, uint32_t alias_ttl = 600) {
  return {.question = "www.test. IN A",
          .answer = {"www.test. " + std::to_string(alias_ttl) + " IN CNAME " + target,
                     target + " " + std::to_string(target_ttl) + " IN A 192.0.2.1"}};
}

}  // namespace

TEST_CASE("a live chain answers though the alias has moved, or upstream fails") {
  const Played played = Script()
                            .at(0, through("old.test.", 60))
                            .at(1, through("new.test.", 60))
                            .at(2, kFailure)
                            .play({.storage = Storage::kRrsets, .tracks_freshness = true});
  CHECK(played.trace == "mHH");
  CHECK(played.outcome.stats.failed == 0);
  CHECK(played.outcome.stats.hits_changed == 1);
}

TEST_CASE("a stale chain answers, and outlives a failure") {
  Script script;
  script.at(0, through("old.test.", 10, 10)).at(15, kFailure).at(16, kFailure).at(40, kFailure);
  const Played played = script.play({.storage = Storage::kRrsets, .stale_window = 30});
  CHECK(played.trace == "mHHm");
  CHECK(played.outcome.stats.stale_hits == 2);
  CHECK(played.outcome.stats.failed == 1);
}

TEST_CASE("the target of an alias that has moved is fetched as it was last given") {
  Script script;
  script.at(0, through("old.test.", 10)).at(20, through("new.test.", 300));
  script.at(29, through("new.test.", 300)).at(30, through("new.test.", 300));
  script.at(31, address("new.test.", 300));
  CHECK(script.play(kRrsets).trace == "mmHmm");
}

TEST_CASE("an alias whose old target was never seen for this type gives way to the new one") {
  const MessageText moved{
      .question = "www.test. IN AAAA",
      .answer = {"www.test. 600 IN CNAME new.test.", "new.test. 60 IN AAAA ::1"}};
  CHECK(Script().at(0, through("old.test.", 60)).at(1, moved).at(2, moved).play(kRrsets).trace ==
        "mmH");
}

TEST_CASE("an alias that was asked for by its own type leads on, and its absence does not") {
  const MessageText alias{.question = "www.test. IN CNAME",
                          .answer = {"www.test. 600 IN CNAME old.test."}};
  const MessageText none{.question = "www.test. IN CNAME",
                         .authority = {"test. 60 IN SOA ns.test. admin.test. 1 1 1 1 60"}};
  Script script;
  script.at(0, address("old.test.", 60)).at(0, alias).at(1, through("old.test.", 59)).at(1, alias);
  CHECK(script.play(kRrsets).trace == "mmHH");
  CHECK(Script().at(0, none).at(1, address("www.test.", 60)).play(kRrsets).trace == "mm");
}

TEST_CASE("answers that are no plain chain are cached too") {
  const MessageText response = GENERATE(
      MessageText{.question = "www.test. IN ANY",
                  .answer = {"www.test. 60 IN A 192.0.2.1", "www.test. 60 IN TXT x"}},
      MessageText{.question = "www.test. IN A", .answer = {"www.test. 60 IN CNAME nowhere.test."}},
      MessageText{.question = "www.test. IN A",
                  .answer = {"www.test. 60 IN CNAME b.test.", "b.test. 60 IN CNAME www.test."}},
      MessageText{.question = "www.test. IN A",
                  .answer = {"b.test. 60 IN A 192.0.2.1", "www.test. 60 IN CNAME b.test."}},
      MessageText{.question = "www.a.test. IN A",
                  .answer = {"a.test. 60 IN DNAME b.test.", "www.a.test. 60 IN CNAME www.b.test.",
                             "www.b.test. 60 IN A 192.0.2.1"}},
      MessageText{.question = "www.test. IN A", .answer = {"other.test. 60 IN A 192.0.2.1"}});
  const Storage storage = GENERATE(Storage::kRrsets, Storage::kMessagesOverRrsets);
  CAPTURE(response.answer, storage);
  CHECK(
      Script().at(0, response).at(59, response).at(60, response).play({.storage = storage}).trace ==
      "mHm");
}

TEST_CASE("cached aliases that have come to form a loop are fetched again") {
  const MessageText back{.question = "old.test. IN TXT",
                         .answer = {"old.test. 600 IN CNAME www.test.", "www.test. 5 IN TXT x"}};
  Script script;
  script.at(0, through("old.test.", 5)).at(1, back).at(10, through("new.test.", 60));
  CHECK(script.at(11, through("new.test.", 59)).play(kRrsets).trace == "mmmH");
}

TEST_CASE("CoreDNS searches both of its pools") {
  const Model& coredns = choose_profile("coredns").profile->model;
  const Played answered = Script().at(0, address("www.test.", 60)).at(1, kFailure).play(coredns);
  CHECK(answered.trace == "mH");
  CHECK(answered.outcome.stats.failed == 0);
  const Played failed = Script().at(0, kFailure).at(1, address("www.test.", 60)).play(coredns);
  CHECK(failed.trace == "mH");
  CHECK(failed.outcome.stats.failed == 2);
}

TEST_CASE("in dnsdist, DoH shares UDP's entries and TCP does not") {
  Script script;
  script.at(0, address("www.test.", 60))
      .at(1, address("www.test.", 59), formats::Transport::kHttps)
      .at(2, address("www.test.", 58), formats::Transport::kStream);
  CHECK(script.play(choose_profile("dnsdist").profile->model).trace == "mHm");
}
