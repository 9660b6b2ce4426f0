#pragma once

#include "cli/commands/common/model_flags.h"
#include "replay/studies/sizing/sizing.h"

namespace dnscachesim::cli {

/// What the first chart sets against memory.
enum class Charted : uint8_t { kHitRate, kLatency };

/// Fills in the data, then the blocks that present it.
void report_sizing(Report& report, const replay::SizingOptions& options,
                   const replay::SizingResult& result, const ModelFlags& flags, Charted charted);

/// The data alone.
void put_sizing_data(Report& report, const replay::SizingOptions& options,
                     const replay::SizingResult& result, const ModelFlags& flags);

/// These three need no ceiling, and so serve a watch too.
void put_curves_data(Report& report, const replay::SizingOptions& options,
                     const replay::SizingResult& result, const ModelFlags& flags);
void add_curves(Report& report, Charted first);
void set_points_csv(Report& report);

}  // namespace dnscachesim::cli
