// Says when an input will mislead, and why one holds nothing to replay.
#pragma once

#include "replay/trace/lookup_filter.h"

namespace dnscachesim::replay {

/// Of what has been read from so many files, with the warnings, and `why_empty` if it has no
/// lookups.
TrafficSummary summary_of(const TrafficOptions& options, const formats::ReadLog& log,
                          const LookupFilter& filter, uint64_t files, bool is_partial);

}  // namespace dnscachesim::replay
