// Says when an input will mislead, and why one holds nothing to replay.
#pragma once

#include "replay/trace/lookup_filter.h"

namespace dnscachesim::replay {

/// Adds the warnings to `summary`, and `why_empty` if it has no lookups.
void diagnose(const TrafficOptions& options, const formats::ReadLog& log,
              const LookupEvidence& evidence, TrafficSummary& summary);

}  // namespace dnscachesim::replay
