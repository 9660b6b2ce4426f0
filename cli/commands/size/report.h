#pragma once

#include "cli/commands/common/stats_flag.h"
#include "cli/commands/size/plan.h"

namespace dnscachesim::cli {

/// What the first chart sets against memory.
enum class Charted : uint8_t { kHitRate, kLatency };

/// Fills in the data, then the blocks that present it. `flags` are those that nothing has varied.
void report_sizing(Report& report, const Plan& plan, const replay::SizingResult& result,
                   const ModelFlags& flags, const StatsFlag& stats, Charted charted);

/// These need no ceiling, and so serve a watch too.
void add_curves(Report& report, Charted first);
void add_resolver_notes(Report& report, const Plan& plan, const ModelFlags& flags);
void set_points_csv(Report& report);

}  // namespace dnscachesim::cli
