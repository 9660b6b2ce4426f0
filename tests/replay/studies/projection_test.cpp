#include "replay/studies/fleet/projection.h"

#include <vector>

#include "support/catch.h"

namespace dnscachesim::replay {
namespace {

// Half full, and resident bytes differ by more than allocated bytes do.
const Holding kHalfFull{.entries = 100, .room = 200, .from = {9000, 12000}, .to = {4000, 5000}};

TEST_CASE("a projection multiplies what one instance holds") {
  const Projection fleet = project(kHalfFull, {.instances = 10, .overhead = 1000});
  CHECK(fleet.entries == 1000);
  CHECK(fleet.room == 2000);
  CHECK(fleet.allocated.before == 90'000);
  CHECK(fleet.allocated.after == 40'000);
  CHECK(fleet.process.before == 130'000);
  CHECK(fleet.process.after == 60'000);
  CHECK(fleet.saved_when_full == 100'000);
  CHECK(fleet.saved_low == 37'500);    // three quarters of the allocated saving
  CHECK(fleet.saved_high == 140'000);  // the resident saving of full caches
}

TEST_CASE("a known occupancy is a share of the room, and is the low end") {
  const Projection fleet = project(kHalfFull, {.instances = 10, .occupancy = 0.25});
  CHECK(fleet.entries == 500);
  CHECK(fleet.allocated.saved() == 25'000);
  CHECK(fleet.saved_low == 25'000);
  CHECK(fleet.saved_high == 140'000);
}

TEST_CASE("resident bytes are used only if both sides have them") {
  const Projection fleet = project({100, 100, {9000}, {4000, 5000}}, {});
  CHECK(fleet.process.before == 9000);
  CHECK(fleet.process.after == 4000);
  CHECK(fleet.saved_high == 5000);
}

TEST_CASE("a change for the worse has a range in order") {
  const Projection fleet = project({100, 100, {4000}, {8000}}, {});
  CHECK(fleet.saved_low == -4000);
  CHECK(fleet.saved_high == -3000);
}

TEST_CASE("an empty cache is not scaled up") {
  const Projection fleet = project({0, 100, {64}, {64}}, {.instances = 2, .occupancy = 1});
  CHECK(fleet.entries == 0);
  CHECK(fleet.allocated.before == 128);
  CHECK(fleet.saved_high == 0);
}

TEST_CASE("percentiles count instances, and each side has its own order") {
  const auto site = [](uint64_t instances, double before, double after) {
    return project({1, 1, {before}, {after}}, {.instances = instances});
  };
  // Before, instances 1 to 50 hold 10, 51 to 90 hold 20, 91 to 98 hold 30 and the last two 40.
  const std::vector sites{site(2, 40, 1), site(50, 10, 5), site(8, 30, 9), site(40, 20, 7)};
  CHECK(instance_percentile(sites, 50).before == 10);
  CHECK(instance_percentile(sites, 51).before == 20);
  CHECK(instance_percentile(sites, 90).before == 20);
  CHECK(instance_percentile(sites, 98).before == 30);
  CHECK(instance_percentile(sites, 99).before == 40);
  CHECK(instance_percentile(sites, 2).after == 1);
  CHECK(instance_percentile(sites, 52).after == 5);
  CHECK(instance_percentile(sites, 99).after == 9);
}

TEST_CASE("reinvestment weighs sites by traffic, whatever their captures' lengths") {
  // 3 instances at 100 lookups a second, and 1 at 100 a second that was captured for far longer.
  Reinvestment fleet = reinvest({10, 10, {400}, {100}}, {10, 1000, 500, 500, 900, 10},
                                {40, 1000, 700, 300, 400, 10}, 3);
  fleet += reinvest({20, 20, {600}, {200}}, {20, 100'000, 90'000, 10'000, 10'000, 1000},
                    {25, 100'000, 94'000, 6000, 6000, 1000}, 1);
  CHECK(fleet.entries.before == 50);
  CHECK(fleet.entries.after == 145);
  CHECK(fleet.room == 180);
  CHECK(fleet.lookups_per_second == Approx(400));
  CHECK(fleet.hit_rate().before == Approx((3 * 0.5 + 0.9) / 4));
  CHECK(fleet.hit_rate().after == Approx((3 * 0.7 + 0.94) / 4));
  CHECK(fleet.fetches_per_second.saved() == Approx(3 * 20 + 4));
  CHECK(fleet.queries_per_second.saved() == Approx(3 * 50 + 4));
}

}  // namespace
}  // namespace dnscachesim::replay
