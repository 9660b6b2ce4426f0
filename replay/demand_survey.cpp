#include "replay/demand_survey.h"

#include <numeric>

#include "replay/model/outcome.h"

namespace dnscachesim::replay {

TrafficSummary read_demand(const TrafficOptions& options, const ProgressListener& progress,
                           const std::function<void(DemandBatch)>& consume) {
  Traffic traffic(options);
  uint64_t lookups = 0;
  for (DemandBatch demands = traffic.next(); !demands.empty(); demands = traffic.next()) {
    consume(demands);
    lookups += demands.size();
    if (!progress) continue;
    const TrafficProgress bytes = traffic.progress();
    progress(lookups, bytes.bytes_total == 0
                          ? std::nullopt
                          : std::optional(share_of(bytes.bytes_done, bytes.bytes_total)));
  }
  TrafficSummary summary = traffic.finish();
  summary.require_lookups();
  return summary;
}

void LifetimeHistogram::add(const Plan& plan) {
  const std::span<const Step> steps = plan.steps().steps;
  for (size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].ends_lookup)
      ++lookups_by_seconds_[std::min(plan.exchange(i).lifetime(), kLongest)];
  }
}

std::vector<LifetimeHistogram::Band> LifetimeHistogram::bands() const {
  static constexpr auto kUpperEnds =
      std::to_array<std::pair<uint32_t, const char*>>({{0, "not cached"},
                                                       {10, "up to 10 s"},
                                                       {30, "up to 30 s"},
                                                       {60, "up to 1 min"},
                                                       {300, "up to 5 min"},
                                                       {3600, "up to 1 h"},
                                                       {21600, "up to 6 h"},
                                                       {kLongest, "longer"}});
  std::vector<Band> bands;
  size_t first = 0;
  for (const auto& [last, label] : kUpperEnds) {
    bands.push_back({label, count_between(first, last)});
    first = last + size_t{1};
  }
  return bands;
}

double LifetimeHistogram::share_longer_than(double seconds) const {
  if (seconds >= kLongest) return 0;
  return share_of(count_between(static_cast<size_t>(seconds) + 1, kLongest),
                  count_between(1, kLongest));
}

uint64_t LifetimeHistogram::count_between(size_t first, size_t last) const {
  const auto counts = std::span(lookups_by_seconds_).subspan(first, last + 1 - first);
  return std::accumulate(counts.begin(), counts.end(), uint64_t{0});
}

}  // namespace dnscachesim::replay
