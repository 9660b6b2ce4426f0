#include "replay/resolver/model/stats.h"

#include <bit>
#include <cmath>

namespace dnscachesim::replay {
namespace {

constexpr double kMicrosPerSecond = 1e6;

size_t band_of(uint64_t micros) {
  constexpr int kBits = 5;
  const int dropped = std::max(0, static_cast<int>(std::bit_width(micros)) - kBits - 1);
  return (static_cast<size_t>(dropped) << kBits) + (micros >> dropped);
}

}  // namespace

void Waits::add(double micros, double lookups) {
  const size_t band = band_of(static_cast<uint64_t>(std::llround(micros)));
  if (band >= bands_.size()) bands_.resize(band + 1);
  bands_[band].lookups += lookups;
  bands_[band].micros += lookups * micros;
}

void Waits::add(const Waits& other, double weight) {
  for (const Band& band : other.bands_) {
    if (band.lookups > 0) add(band.micros / band.lookups, weight * band.lookups);
  }
}

Latency Waits::latency(double lookups) const {
  Band total;
  for (const Band& band : bands_)
    total = {total.lookups + band.lookups, total.micros + band.micros};
  if (total.lookups == 0) return {};
  lookups = std::max(lookups, total.lookups);  // a sample may have been scaled too far
  const auto percentile = [&](int percent) {
    double within = lookups - total.lookups;
    double micros = 0;
    for (const Band& band : bands_) {
      if (100 * within >= percent * lookups) break;
      within += band.lookups;
      if (band.lookups > 0) micros = band.micros / band.lookups;
    }
    return micros / kMicrosPerSecond;
  };
  return {total.micros / lookups / kMicrosPerSecond, percentile(50), percentile(90),
          percentile(99)};
}

void Stats::add(const Stats& other, double weight) {
  const auto add_to = [&](uint64_t& ours, uint64_t theirs) {
    ours += static_cast<uint64_t>(std::llround(weight * static_cast<double>(theirs)));
  };
  for (const auto group : {&Stats::all, &Stats::negative}) {
    add_to((this->*group).lookups, (other.*group).lookups);
    add_to((this->*group).hits, (other.*group).hits);
  }
  for (size_t cause = 0; cause < miss_causes.size(); ++cause)
    add_to(miss_causes[cause], other.miss_causes[cause]);
  for (const auto count :
       {&Stats::joined, &Stats::rebuilt, &Stats::failed, &Stats::stale_hits,
        &Stats::upstream_fetches, &Stats::upstream_queries, &Stats::server_lookups,
        &Stats::prefetches, &Stats::unused_prefetches, &Stats::hits_past_ttl, &Stats::hits_changed})
    add_to(this->*count, other.*count);
  waits.add(other.waits, weight);
}

}  // namespace dnscachesim::replay
