// Which capacities to try.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "cache/entries.h"

namespace dnscachesim::replay {

/// Rounds up.
uint64_t to_three_digits(double value);

/// About ten round capacities, the last of which holds `peak`.
std::vector<uint64_t> default_limits(uint64_t peak, cache::Capacity::Unit unit);

/// Closes in on the smallest capacity that reaches a hit rate, until one that is smaller by one
/// of so many `parts` is known not to. What it tries depends on the results alone, so neither does
/// the answer on threads.
class CapacitySearch {
 public:
  static constexpr uint64_t kTenths = 10;

  /// A cache with room for `peak` never fills.
  CapacitySearch(double target, uint64_t peak, uint64_t parts = kTenths)
      : target_(target), peak_(peak), parts_(parts) {}

  void record(uint64_t limit, double hit_rate) { rates_[limit] = hit_rate; }
  /// Empty when the search is over.
  std::vector<uint64_t> next_limits();
  /// The smallest that has reached the target so far.
  std::optional<uint64_t> best() const;

 private:
  double target_;
  uint64_t peak_;
  uint64_t parts_;
  std::map<uint64_t, double> rates_{{0, 0.0}};
  int rounds_ = 0;
};

}  // namespace dnscachesim::replay
