#include "replay/studies/comparison/mann_whitney.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace dnscachesim::replay {
namespace {

constexpr size_t kMostExactSamples = 60;

/// Ranks of `a`'s samples and then `b`'s. Ties share their mean rank; doubling keeps that whole.
std::vector<size_t> doubled_ranks(std::span<const double> a, std::span<const double> b) {
  std::vector<double> all(a.begin(), a.end());
  all.insert(all.end(), b.begin(), b.end());
  std::vector<double> sorted = all;
  std::sort(sorted.begin(), sorted.end());
  std::vector<size_t> ranks;
  for (const double sample : all) {
    const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), sample);
    ranks.push_back((first - sorted.begin()) + (last - sorted.begin()) + 1);
  }
  return ranks;
}

/// The share of all ways to pick `picks` ranks whose sum is `distance` or more from `mean`.
double exact_p(const std::vector<size_t>& ranks, size_t picks, double mean, double distance) {
  const size_t sums = ranks.size() * (ranks.size() + 1) + 1;
  std::vector<std::vector<double>> ways(picks + 1, std::vector<double>(sums));
  ways[0][0] = 1;
  for (const size_t rank : ranks) {
    for (size_t picked = picks; picked > 0; --picked) {
      for (size_t sum = rank; sum < sums; ++sum) ways[picked][sum] += ways[picked - 1][sum - rank];
    }
  }
  double all = 0;
  double as_far = 0;
  for (size_t sum = 0; sum < sums; ++sum) {
    all += ways[picks][sum];
    if (std::abs(static_cast<double>(sum) - mean) >= distance) as_far += ways[picks][sum];
  }
  return as_far / all;
}

double approximate_p(const std::vector<size_t>& ranks, size_t picks, double distance) {
  const auto total = static_cast<double>(ranks.size());
  const auto picked = static_cast<double>(picks);
  double squares = 0;
  for (const size_t rank : ranks) squares += std::pow(static_cast<double>(rank) - (total + 1), 2);
  const double variance = picked * (total - picked) / (total * (total - 1)) * squares;
  // Taking one off is the continuity correction: half a rank.
  return distance <= 1 ? 1 : std::erfc((distance - 1) / std::sqrt(2 * variance));
}

}  // namespace

double mann_whitney_p(std::span<const double> a, std::span<const double> b) {
  const std::vector<size_t> ranks = doubled_ranks(a, b);
  const double sum = std::accumulate(ranks.begin(), ranks.begin() + std::ssize(a), 0.0);
  const auto mean = static_cast<double>(a.size() * (ranks.size() + 1));
  const double distance = std::abs(sum - mean);
  return ranks.size() <= kMostExactSamples ? exact_p(ranks, a.size(), mean, distance)
                                           : approximate_p(ranks, a.size(), distance);
}

double least_mann_whitney_p(size_t a_size, size_t b_size) {
  double orders = 1;
  for (size_t i = 1; i <= a_size; ++i) {
    orders *= static_cast<double>(b_size + i) / static_cast<double>(i);
  }
  return std::min(1.0, 2 / orders);
}

}  // namespace dnscachesim::replay
