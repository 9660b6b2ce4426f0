// What every experiment notes about its traffic, whatever the caches do.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "replay/model/plan.h"
#include "replay/traffic/traffic.h"

namespace dnscachesim::replay {

/// Hears how much is done, and what share of the whole that is, if known.
using ProgressListener = std::function<void(uint64_t done, std::optional<double> share)>;

/// Passes all demand to `consume`. Throws if there is none.
TrafficSummary read_demand(const TrafficOptions& options, const ProgressListener& progress,
                           const std::function<void(DemandBatch)>& consume);

/// How long the answers to lookups may be cached.
class LifetimeHistogram {
 public:
  struct Band {
    std::string label;
    uint64_t lookups = 0;
  };

  void add(const Plan& plan);
  std::vector<Band> bands() const;
  /// Of the lookups whose answers can be cached.
  double share_longer_than(double seconds) const;

 private:
  static constexpr uint32_t kLongest = 86400;  // and everything above

  uint64_t count_between(size_t first, size_t last) const;

  std::vector<uint64_t> lookups_by_seconds_ = std::vector<uint64_t>(kLongest + 1);
};

}  // namespace dnscachesim::replay
