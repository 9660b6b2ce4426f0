// Inputs in, lookups out: reading, the choice of side, removal of duplicates and the clock.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "replay/trace/lookup/lookup.h"
#include "replay/trace/lookup/traffic_options.h"
#include "replay/trace/lookup/traffic_summary.h"

namespace dnscachesim::replay {

class TtlRecovery;

/// Hears how much is done, and what share of the whole that is, if known.
using ProgressListener = std::function<void(uint64_t done, std::optional<double> share)>;

/// Passes every lookup to `consume`, while another thread reads. Any number may run at once.
/// `progress` may be empty. If `ttls` is given, the lookups' TTLs are recovered by it. Throws if an
/// input cannot be read.
TrafficSummary read_lookups(const TrafficOptions& options, const ProgressListener& progress,
                            const std::function<void(LookupBatch)>& consume,
                            TtlRecovery* ttls = nullptr);

/// The files that `inputs` stand for, with folders walked and patterns matched; "-" stays. Throws
/// if one names nothing.
std::vector<std::string> expand_inputs(const std::vector<std::string>& inputs);

}  // namespace dnscachesim::replay
