// Warnings that a result says less than it seems to.
#pragma once

#include "replay/demand_survey.h"
#include "replay/model/outcome.h"

namespace dnscachesim::replay {

void warn_if_short(const TrafficSummary& traffic, const LifetimeHistogram& lifetimes,
                   std::vector<Warning>& warnings);

/// Whether the cache gained more than a twentieth of its entries in the run's last quarter.
bool was_still_filling(const Outcome& outcome);

void warn_if_forgetful(uint64_t forgotten, std::vector<Warning>& warnings);

/// Throws if the warm-up has left no lookups to count.
void require_counted_lookups(uint64_t lookups, const Model& model, const TrafficSummary& traffic);

}  // namespace dnscachesim::replay
