#include "replay/studies/comparison/mann_whitney.h"

#include <numeric>
#include <vector>

#include "cache/base/split_mix.h"
#include "support/catch.h"

namespace dnscachesim::replay {
namespace {

using Samples = std::vector<double>;

double u_statistic(const Samples& a, const Samples& b) {
  double wins = 0;
  for (const double x : a) {
    for (const double y : b) wins += x == y ? 0.5 : static_cast<double>(x > y);
  }
  return wins;
}

/// By the definition: over every way to deal the samples into two groups of these sizes.
double p_by_enumeration(const Samples& a, const Samples& b) {
  Samples all = a;
  all.insert(all.end(), b.begin(), b.end());
  const double middle = static_cast<double>(a.size() * b.size()) / 2;
  double deals = 0;
  double as_far = 0;
  for (unsigned mask = 0; mask < 1U << all.size(); ++mask) {
    Samples groups[2];
    for (size_t i = 0; i < all.size(); ++i) groups[mask >> i & 1].push_back(all[i]);
    if (groups[0].size() != a.size()) continue;
    ++deals;
    if (std::abs(u_statistic(groups[0], groups[1]) - middle) >=
        std::abs(u_statistic(a, b) - middle)) {
      ++as_far;
    }
  }
  return as_far / deals;
}

Samples counting_from(double first, size_t size) {
  Samples samples(size);
  std::iota(samples.begin(), samples.end(), first);
  return samples;
}

TEST_CASE("samples that do not overlap have the least p-value of their sizes") {
  CHECK(mann_whitney_p(counting_from(0, 5), counting_from(10, 5)) == Approx(2.0 / 252));
  CHECK(least_mann_whitney_p(5, 5) == Approx(2.0 / 252));
  CHECK(least_mann_whitney_p(3, 3) == Approx(0.1));
  CHECK(least_mann_whitney_p(0, 9) == 1);
}

TEST_CASE("the rank test equals its definition, with and without ties") {
  SplitMix random(7);
  for (int round = 0; round < 40; ++round) {
    Samples a(1 + random.below(5));
    Samples b(1 + random.below(5));
    for (Samples* group : {&a, &b}) {
      for (double& x : *group) x = static_cast<double>(random.below(round % 2 == 0 ? 4 : 1000));
    }
    CHECK(mann_whitney_p(a, b) == Approx(p_by_enumeration(a, b)));
  }
}

TEST_CASE("many samples use the normal approximation") {
  // U = 465 of 1600, with variance 40 * 40 * 81 / 12: z = 334.5 / 103.923.
  CHECK(mann_whitney_p(counting_from(0, 40), counting_from(9.5, 40)) ==
        Approx(0.001288).epsilon(0.001));
  CHECK(mann_whitney_p(Samples(40, 1.0), Samples(40, 1.0)) == 1);
}

}  // namespace
}  // namespace dnscachesim::replay
