#include "replay/studies/sizing/capacity_search.h"

#include <algorithm>
#include <cmath>

namespace dnscachesim::replay {
namespace {

constexpr uint64_t kGridSpan = 1000;  // from the least default capacity to the greatest

// The step between numbers of three digits near `value`: ones that a person would type.
double round_step(double value) {
  return std::pow(10, std::max(0.0, std::floor(std::log10(value)) - 2));
}

uint64_t round_below(uint64_t limit) {
  const auto step = static_cast<uint64_t>(round_step(static_cast<double>(limit - 1)));
  return (limit - 1) / step * step;
}

}  // namespace

uint64_t to_three_digits(double value) {
  return static_cast<uint64_t>(std::ceil(value / round_step(value)) * round_step(value));
}

std::vector<uint64_t> default_limits(uint64_t peak, cache::Capacity::Unit unit) {
  std::vector<uint64_t> limits;
  const auto offer = [&](uint64_t limit) {
    if (limit * kGridSpan >= peak && (limits.empty() || limits.back() < peak))
      limits.push_back(limit);
  };
  if (unit == cache::Capacity::Unit::kEntries) {
    for (uint64_t decade = 1; limits.empty() || limits.back() < peak; decade *= 10) {
      for (const uint64_t multiple : {1, 2, 5}) offer(multiple * decade);
    }
  } else {
    for (uint64_t bytes = 1024; limits.empty() || limits.back() < peak; bytes *= 2) offer(bytes);
  }
  return limits;
}

std::optional<uint64_t> CapacitySearch::best() const {
  for (const auto& [limit, rate] : rates_) {
    if (limit > 0 && rate >= target_) return limit;
  }
  return std::nullopt;
}

std::vector<uint64_t> CapacitySearch::next_limits() {
  const std::optional<uint64_t> enough = best();
  if (!enough) {
    // A byte limit can need somewhat more than the peak, as tables grow in steps.
    const uint64_t largest = rates_.rbegin()->first;
    if (largest > 4 * peak_) return {};
    return {to_three_digits(static_cast<double>(largest < peak_ ? peak_ : 2 * largest + 1))};
  }
  const auto [too_few, low_rate] = *std::prev(rates_.find(*enough));
  if (too_few + 1 == *enough || parts_ * too_few >= (parts_ - 1) * *enough) return {};

  // Hit rates are nearly linear in the capacity's logarithm, so a pair around the interpolated
  // point mostly ends the search. Every other round cuts in thirds, in case they are not.
  const double low = std::max(1.0, static_cast<double>(too_few));
  const auto at = [&](double share) {
    return low * std::pow(static_cast<double>(*enough) / low, share);
  };
  const double rise = rates_[*enough] - low_rate;
  const double guess = at(rise > 0 ? (target_ - low_rate) / rise : 0);
  const double margin = 0.4 / static_cast<double>(parts_);
  const auto tries = rounds_++ % 2 == 0 ? std::array{guess * (1 - margin), guess * (1 + margin)}
                                        : std::array{at(1.0 / 3), at(2.0 / 3)};
  std::vector<uint64_t> limits;
  for (const double limit : tries)
    limits.push_back(std::max(too_few + 1, std::min(to_three_digits(limit), round_below(*enough))));
  if (limits.front() == limits.back()) limits.pop_back();
  return limits;
}

}  // namespace dnscachesim::replay
