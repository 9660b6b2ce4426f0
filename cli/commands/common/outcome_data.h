// A simulation's outcome as report data, the same in `replay` and `size`.
#pragma once

#include "cache/memory/usage.h"
#include "cli/report/report.h"
#include "replay/resolver/capture/lifetimes.h"
#include "replay/resolver/model/model.h"
#include "replay/resolver/model/outcome.h"

namespace dnscachesim::cli {

/// Hits, misses and fetches, and the counts that the model's what-ifs give rise to.
void put_stats(Json& into, const replay::Outcome& outcome, const replay::Model& model);
/// Duplicated entries and load skew, if there are several nodes.
void put_node_totals(Json& into, const replay::Outcome& outcome);

Json miss_causes_data(const replay::Stats& stats);
/// Each item has the hit rate of the interval that ends at its `second`.
Json timeline_data(const replay::Outcome& outcome);
Json lifetimes_data(const std::vector<replay::LifetimeHistogram::Band>& bands);
BarChart lifetimes_chart(const Json& lifetimes);

/// Such as `4,831 entries`.
std::string entries_text(const Json& count);

/// Hit rate and memory over time.
void add_timeline_charts(Report& report, const Json& timeline, Shown hit_rate_shown);

}  // namespace dnscachesim::cli
