#include "replay/resolver/store/numbered_lru.h"

#include <fmt/format.h>

#include "replay/studies/sizing/recording.h"
#include "support/catch.h"
#include "support/script.h"

using namespace dnscachesim;
using namespace dnscachesim::replay;

namespace {

// Few names, whose answers keep changing in size, TTL and kind.
test::Script erratic_traffic() {
  test::Script script;
  SplitMix numbers(7);
  for (uint32_t i = 0; i < 6000; ++i) {
    const std::string name = fmt::format("n{}.test.", numbers.below(1 + numbers.below(90)));
    const uint32_t second = i / 10;
    const uint32_t ttl = std::array{0, 3, 20, 20, 300, 300}[numbers.below(6)];
    test::MessageText response = test::address(name, ttl);
    auto transport = formats::Transport::kUdp;
    switch (numbers.below(10)) {
      case 0:
        response.answer.push_back(fmt::format(
            "{} {} IN RRSIG A 13 2 300 20300101000000 20200101000000 1 test. AAAA", name, ttl));
        break;
      case 1:
        response = {.question = response.question,
                    .authority = {"test. 60 IN SOA a.test. b.test. 1 2 3 4 30"}};
        break;
      case 2:
        response = {.question = response.question, .rcode = static_cast<uint16_t>(i % 2 * 2)};
        break;
      case 3:
        response.flags += " tc";
        if (numbers.below(2) == 0) break;
        script.at(second, response);
        response = test::address(name, ttl);
        transport = formats::Transport::kStream;
        break;
      default:
        break;
    }
    script.at(second, response, transport);
  }
  return script;
}

std::string text_of(const Outcome& outcome) {
  const Stats& stats = outcome.stats;
  std::string text = fmt::format(
      "{} of {}, {} fetches in {} s; {} entries in {} B, {} evictions, "
      "{} failed; at most {} entries and {} B\n",
      stats.all.hits, stats.all.lookups, stats.upstream_fetches, outcome.counted_seconds,
      outcome.entries, outcome.allocated_bytes, outcome.evictions, stats.failed,
      outcome.tiers.back().peak_entries(), outcome.tiers.back().peak_allocated_bytes());
  for (const Moment& moment : outcome.timeline)
    text += fmt::format("at {}: {} hits, {} entries, {} B\n", moment.second, moment.count.hits,
                        moment.entries, moment.allocated_bytes);
  return text;
}

}  // namespace

TEST_CASE("an LRU sweep over numbered keys gives the figures that the cache itself does") {
  static const test::Script script = erratic_traffic();
  const Model model = GENERATE(Model{}, Model{.expiry = Expiry::kLastSecond, .warmup = 100},
                               Model{.ttl = {.min = 10, .max = 60}, .min_ttl_rejects = true});
  const char* layout = GENERATE("packed", "baseline");
  REQUIRE(NumberedLru::can_serve(model));
  Recording numbered(model, cache::layout_named(layout), 1, History::kDefaultLimit, true);
  Recording plain(model, cache::layout_named(layout), 1, History::kDefaultLimit, false);
  for (Recording* recording : {&numbered, &plain}) {
    recording->add(script.lookups());
    recording->close();
  }
  for (const uint64_t limit : {1, 2, 10, 11, 37, 80, 1000}) {
    CAPTURE(layout, limit);
    CHECK(text_of(numbered.run(model, "lru", {.limit = limit}).value().outcome) ==
          text_of(plain.run(model, "lru", {.limit = limit}).value().outcome));
  }
}
