// What a result of a live input may have to say of itself.
#pragma once

#include "replay/resolver/model/outcome.h"
#include "replay/trace/lookup/traffic_summary.h"

namespace dnscachesim::replay {

/// If no lookup has been counted, or if a pool can grow for as long as the watch lasts.
std::vector<Warning> watch_warnings(const TrafficSummary& traffic, const Outcome& outcome);

}  // namespace dnscachesim::replay
