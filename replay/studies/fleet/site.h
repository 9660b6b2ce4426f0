// Replays the traffic of one instance at a site: before a change, after it, and with the freed
// memory spent on a larger cache.
#pragma once

#include "replay/resolver/model/model.h"
#include "replay/studies/fleet/projection.h"
#include "replay/trace/history/history.h"
#include "replay/trace/traffic.h"

namespace dnscachesim::replay {

struct SiteOptions {
  TrafficOptions traffic;  ///< of files, since it is read twice
  Model model;
  uint64_t capacity = cache::Capacity::kUnlimited;  ///< entries of each node
  Footprint from;                                   ///< if it is a resolver, `model` is of that one
  Footprint to;
  uint64_t history_limit = History::kDefaultLimit;

  bool changes_policy() const { return from.policy != to.policy; }
};

struct GrownCache {
  Service service;
  /// Why the capture cannot show what the memory is worth; empty if it can.
  std::string why_too_short;
};

struct SiteMeasurement {
  TrafficSummary traffic;  ///< if it is partial, nothing else is set
  Holding holding;         ///< at the end
  Memory from_peak;        ///< with every node as full as the fullest was
  Memory to_peak;
  Service service;  ///< the same on both sides, unless the policy changes
  std::optional<PolicyChange> policy_change;
  GrownCache grown;
  std::vector<Warning> warnings;  ///< beyond those of the traffic
};

/// Holds the caches of one pass at a time. Only a change of policy needs what grows with the length
/// of the traffic: a `Recording`.
SiteMeasurement measure_site(const SiteOptions& options, const ProgressListener& progress);

}  // namespace dnscachesim::replay
