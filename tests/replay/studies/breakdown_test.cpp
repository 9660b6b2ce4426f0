#include "replay/studies/driver/breakdown.h"

#include "support/catch.h"

namespace dnscachesim::replay {

TEST_CASE("a flood of names leaves the busy ones their counts, and the total whole") {
  CountsByName counts(64);
  for (int i = 0; i < 10'000; ++i) {
    counts.add(as_bytes("busy"), i % 4 != 0);
    counts.add(as_bytes(std::to_string(i)), false);
  }
  const CountsByName::Ranking ranking = counts.most_missed(1);
  REQUIRE(ranking.rows.size() == 1);
  CHECK(ranking.rows[0].name == "busy");
  CHECK(ranking.rows[0].count.misses() == 2'500);
  CHECK(ranking.rest.lookups == 10'000);
  CHECK(ranking.rest.hits == 0);
  CHECK_FALSE(ranking.is_exact);
  CHECK(counts.most_missed(1000).rows.size() <= 64);
}

}  // namespace dnscachesim::replay
