#include "replay/resolver/capture/lifetimes.h"

#include <numeric>
#include <span>

#include "replay/resolver/model/stats.h"

namespace dnscachesim::replay {

std::vector<LifetimeHistogram::Band> LifetimeHistogram::bands() const {
  std::vector<Band> bands;
  size_t first = 0;
  for (const uint32_t last : {0, 10, 30, 60, 300, 3600, 21600}) {
    bands.push_back({last, count_between(first, last)});
    first = last + size_t{1};
  }
  bands.push_back({std::nullopt, count_between(first, kLongest)});
  return bands;
}

double LifetimeHistogram::share_longer_than(double seconds) const {
  if (seconds >= kLongest) return 0;
  return share_of(count_between(static_cast<size_t>(seconds) + 1, kLongest),
                  count_between(1, kLongest));
}

std::optional<uint32_t> LifetimeHistogram::exceeded_by(double share) const {
  const auto most = static_cast<uint64_t>(share * static_cast<double>(count_between(0, kLongest)));
  uint32_t seconds = kLongest;
  uint64_t longer = 0;
  while (seconds > 0 && (longer += lookups_by_seconds_[seconds]) <= most) --seconds;
  return seconds < kLongest ? std::optional(seconds) : std::nullopt;
}

uint64_t LifetimeHistogram::count_between(size_t first, size_t last) const {
  const auto counts = std::span(lookups_by_seconds_).subspan(first, last + 1 - first);
  return std::accumulate(counts.begin(), counts.end(), uint64_t{0});
}

}  // namespace dnscachesim::replay
