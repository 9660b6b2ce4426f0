#pragma once

#include "cli/commands/common/model_flags.h"
#include "cli/commands/common/stats_flag.h"
#include "replay/studies/replay/replay.h"

namespace dnscachesim::cli {

/// Fills in the data, then the blocks that present it.
void report_replay(Report& report, const replay::ReplayOptions& options,
                   const replay::ReplayResult& result, const ModelFlags& flags,
                   const StatsFlag& stats, std::optional<uint64_t> fleet_entries);

/// The data alone.
void put_replay_data(Report& report, const replay::ReplayOptions& options,
                     const replay::ReplayResult& result, const ModelFlags& flags,
                     std::optional<uint64_t> fleet_entries);

}  // namespace dnscachesim::cli
