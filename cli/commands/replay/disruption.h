// What `replay` says of an outage or a restart.
#pragma once

#include "cli/report/report.h"
#include "replay/studies/replay/replay.h"

namespace dnscachesim::cli {

/// Null if there was neither.
Json disruption_data(const replay::ReplayResult& result, const replay::Model& model);

/// These two present the report's `disruption`, if it has one.
void add_disruption_headline(Report& report);
void add_disruption_details(Report& report);

}  // namespace dnscachesim::cli
