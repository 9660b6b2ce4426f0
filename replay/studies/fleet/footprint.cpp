#include "replay/studies/fleet/footprint.h"

#include "replay/studies/layouts/trial.h"

namespace dnscachesim::replay {

Memory memory_in(const cache::MemoryUsage& usage) {
  return {static_cast<double>(usage.allocated_bytes), static_cast<double>(usage.resident_bytes)};
}

Memory measure_on_standard_mix(const cache::LayoutInfo& layout,
                               const cache::Cache::MakePolicy& policy) {
  cache::Cache cache(layout.make(), policy, {.limit = kStandardMixEntries});
  time_inserts(cache, *standard_mix(kStandardMixEntries, 1));
  return memory_in(cache.usage()).times(1 / static_cast<double>(cache.size()));
}

}  // namespace dnscachesim::replay
