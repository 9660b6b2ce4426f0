#pragma once

#include "cli/report/report.h"
#include "replay/studies/census/census.h"
#include "replay/trace/traffic.h"

namespace dnscachesim::cli {

void report_inspection(const replay::TrafficSummary& summary,
                       const replay::ResponseCensus& responses, const replay::LookupCensus& lookups,
                       Report& report);

}  // namespace dnscachesim::cli
