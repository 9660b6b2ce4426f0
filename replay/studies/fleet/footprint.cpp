#include "replay/studies/fleet/footprint.h"

#include "replay/studies/layouts/resolver_footprint.h"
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

// Its size model knows only what the process grows by.
Footprint resolver_footprint(const Profile& profile) {
  const double bytes = modelled_footprint(profile, *standard_mix(kStandardMixEntries, 1)).resident;
  return {.name = std::string(profile.name), .per_entry = {bytes, bytes}, .resolver = &profile};
}

}  // namespace dnscachesim::replay
