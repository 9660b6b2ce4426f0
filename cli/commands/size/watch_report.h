// `size` while it watches: curves through the given sizes, with no ceiling.
#pragma once

#include "cli/commands/size/report.h"

namespace dnscachesim::cli {

/// Throws `UsageError` if the options ask for what only a recording can give.
void require_watchable(const replay::SizingOptions& options);

/// In place of `report_sizing`, for a result of `watch_sizes`.
void report_watched_sizes(Report& report, const Plan& plan, const replay::SizingResult& result,
                          const ModelFlags& flags, Charted charted);

}  // namespace dnscachesim::cli
