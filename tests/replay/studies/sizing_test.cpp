#include <cmath>

#include "replay/studies/driver/parallel.h"
#include "replay/studies/sizing/capacity_search.h"
#include "replay/studies/sizing/recording.h"
#include "support/catch.h"
#include "support/script.h"

using namespace dnscachesim;
using namespace dnscachesim::replay;
using test::address;

namespace {

SizePoint run(const test::Script& script, std::string_view policy, cache::Capacity capacity) {
  Recording recording({}, cache::layout_named("packed"), 1, History::kDefaultLimit, false);
  recording.add(script.lookups());
  recording.close();
  return recording.run(recording.model(), policy, capacity).value();
}

}  // namespace

TEST_CASE("bytes come back from the temporary file as they went in") {
  BlockLog log(0);
  std::string written;
  for (int round = 0; round < 200; ++round) {
    const std::string piece(round == 50 ? 3'000'000 : 30'000 + round, static_cast<char>(round));
    log.append(as_bytes(piece));
    written += piece;
  }
  REQUIRE(log.block_count() > 3);
  std::string read;
  cache::Pages scratch;
  for (size_t block = 0; block < log.block_count(); ++block)
    read += as_text(log.block(block, scratch));
  CHECK((read == written));
}

TEST_CASE("belady gives up an entry that will have expired before one that is needed later") {
  test::Script script;
  script.at(0, address("short.test.", 5))
      .at(0, address("long.test.", 600))
      .at(1, address("once.test.", 600));
  script.at(10, address("short.test.", 5)).at(20, address("long.test.", 580));
  CHECK(run(script, kBelady, {.limit = 2}).outcome.stats.all.hits == 1);
}

TEST_CASE("the peak of live entries leaves out those that have expired") {
  test::Script script;
  script.at(0, address("a.test.", 10))
      .at(5, address("b.test.", 10))
      .at(10, address("c.test.", 10))
      .at(50, address("a.test.", 10));
  const SizePoint unlimited = run(script, "lru", {});
  CHECK(unlimited.outcome.entries == 3);
  CHECK(unlimited.peak_live_entries == 2);
}

TEST_CASE("the search ends within a tenth of the smallest sufficient capacity") {
  const uint64_t needed = GENERATE(1, 2, 9, 137, 48'211, 999'999);
  const bool is_cliff = GENERATE(false, true);
  CapacitySearch search(0.5, 1'000'000);
  int runs = 0;
  for (auto limits = search.next_limits(); !limits.empty(); limits = search.next_limits()) {
    for (const uint64_t limit : limits) {
      const double smooth = static_cast<double>(limit) / static_cast<double>(limit + needed);
      search.record(limit, is_cliff ? std::round(smooth) : smooth);
      ++runs;
    }
  }
  CAPTURE(needed, is_cliff);
  CHECK(search.best() >= needed);
  CHECK(search.best().value() * 9 / 10 < needed);
  CHECK(runs < 24);
}

TEST_CASE("default capacities are round, and end at one that holds the peak") {
  CHECK(default_limits(4831, cache::Capacity::Unit::kEntries) ==
        std::vector<uint64_t>{5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000});
  CHECK(default_limits(3000, cache::Capacity::Unit::kBytes) ==
        std::vector<uint64_t>{1024, 2048, 4096});
  CHECK(default_limits(0, cache::Capacity::Unit::kEntries) == std::vector<uint64_t>{1});
}

TEST_CASE("distinct keys are counted closely at every scale") {
  const uint64_t keys = GENERATE(10, 5000, 40'000, 500'000);
  DistinctCounter counter;
  for (uint64_t i = 0; i < 2 * keys; ++i) counter.add(mix_bits(i % keys + 1));
  CHECK(counter.estimate() == Approx(static_cast<double>(keys)).epsilon(0.025));
}

TEST_CASE("parallel work runs each item once, and passes a failure on") {
  std::vector<int> runs(100);
  parallel_for(runs.size(), 4, [&](size_t i) { ++runs[i]; });
  CHECK(runs == std::vector<int>(100, 1));
  const auto fail_at_50 = [](size_t i) {
    if (i == 50) throw std::runtime_error("item 50");
  };
  CHECK_THROWS_WITH(parallel_for(100, 4, fail_at_50), "item 50");
}
