// Lookups from a network interface or a socket, where traffic may pause for any time.
#pragma once

#include "replay/trace/lookup_filter.h"

namespace dnscachesim::replay {

/// Works on the caller's thread alone, so that an `Interim` finds everything at rest. Meanwhile
/// traffic waits in the buffer of the kernel or of the socket.
TrafficSummary read_live(const TrafficOptions& options, LookupFilter& filter,
                         const std::function<void(LookupBatch)>& consume);

}  // namespace dnscachesim::replay
