#pragma once

#include "replay/trace/lookup/traffic_options.h"
#include "replay/trace/lookup/traffic_summary.h"

namespace dnscachesim::replay {

/// Says which figures rest on an assumption, and when a flag for logs had no effect.
void warn_of_assumptions(const TrafficOptions& options, TrafficSummary& summary);

}  // namespace dnscachesim::replay
