#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace dnscachesim::replay {

/// How long the answers to lookups may be cached.
class LifetimeHistogram {
 public:
  struct Band {
    std::optional<uint32_t> up_to;  ///< seconds; empty in the last band
    uint64_t lookups = 0;
  };

  void add(uint32_t seconds) { ++lookups_by_seconds_[std::min(seconds, kLongest)]; }
  std::vector<Band> bands() const;
  /// Of the lookups whose answers can be cached.
  double share_longer_than(double seconds) const;
  /// What no more than `share` of all lookups exceed. Empty if that is a day or more.
  std::optional<uint32_t> exceeded_by(double share) const;

 private:
  static constexpr uint32_t kLongest = 86400;  // and everything above

  uint64_t count_between(size_t first, size_t last) const;

  std::vector<uint64_t> lookups_by_seconds_ = std::vector<uint64_t>(kLongest + 1);
};

}  // namespace dnscachesim::replay
