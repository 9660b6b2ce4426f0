// How `size` presents its advice. Each of these adds nothing if the data has none of its kind.
#pragma once

#include "cli/report/report.h"
#include "replay/studies/sizing/sizing.h"

namespace dnscachesim::cli {

/// The verdict on a configuration, or else the recommendation. `first` is the variant of both.
void add_opening(Report& report, const replay::Variant& first);
void add_process_memory(Report& report);
void add_growth(Report& report);
void add_growth_chart(Report& report);
void add_tier_advice(Report& report);
void add_policy_advice(Report& report);

}  // namespace dnscachesim::cli
