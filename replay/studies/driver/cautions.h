// Warnings that a result says less than it seems to.
#pragma once

#include "replay/resolver/capture/lifetimes.h"
#include "replay/resolver/model/model.h"
#include "replay/trace/lookup/traffic_summary.h"

namespace dnscachesim::replay {

/// `; capture for longer`, or nothing if the input has about a day, and so all of the daily cycle.
std::string_view advice_on_length(const TrafficSummary& traffic);

void warn_if_short(const TrafficSummary& traffic, const Model& model,
                   const LifetimeHistogram& lifetimes, std::vector<Warning>& warnings);

void warn_if_coarse(const TrafficSummary& traffic, const Model& model,
                    std::vector<Warning>& warnings);

void warn_if_undisrupted(const TrafficSummary& traffic, const Model& model,
                         std::vector<Warning>& warnings);
void warn_if_forgetful(uint64_t forgotten, std::vector<Warning>& warnings);

/// Throws if the warm-up has left no lookups to count.
void require_counted_lookups(uint64_t lookups, const Model& model, const TrafficSummary& traffic);

}  // namespace dnscachesim::replay
