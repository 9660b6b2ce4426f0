#include "replay/resolver/model/lookahead.h"

namespace dnscachesim::replay {

using cache::Cache;
using cache::Probe;

// Calls `stage` with a cache, the index of a step, and the probes from that step on which are for
// that cache, until the burst that starts at `first` is covered.
template <typename Stage>
void Lookahead::for_each_cache(ptrdiff_t first, Stage stage) {
  const ptrdiff_t end = std::min(first + kBurst, std::ssize(steps_));
  const ptrdiff_t count = nodes_.size() == 1 ? end - first : 1;
  for (ptrdiff_t i = first; i >= 0 && i < end; i += count)
    stage(nodes_[steps_[i].cache]->cache(), i, std::span(&probes_[i % probes_.size()], count));
}

[[gnu::flatten]] void Lookahead::fetch_buckets(ptrdiff_t first) {
  for_each_cache(first, [&](const Cache& cache, size_t step, std::span<Probe> probes) {
    for (Probe& probe : probes) probe.hash = steps_[step++].hash;
    cache.preload_buckets(probes);
  });
}

[[gnu::flatten]] void Lookahead::fetch_entries(ptrdiff_t first) {
  for_each_cache(first, [](const Cache& cache, size_t /*step*/, std::span<Probe> probes) {
    cache.preload_entries(probes);
  });
}

[[gnu::flatten]] void Lookahead::fetch_for_policy(ptrdiff_t first) {
  for_each_cache(first, [](const Cache& cache, size_t /*step*/, std::span<Probe> probes) {
    cache.preload_for_policy(probes);
  });
}

[[gnu::flatten]] void Lookahead::fetch_for_misses(ptrdiff_t first) {
  for_each_cache(first, [&](const Cache& cache, size_t step, std::span<Probe> probes) {
    // Hits and misses come at random, so the misses are listed with no branch.
    std::array<size_t, kBurst> missing;
    size_t count = 0;
    for (const Probe& probe : probes) {
      const Step& coming = steps_[step];
      missing[count] = step++;
      // Now and then the probe of a new key has found another key's entry.
      count += size_t{cache.likely_expiry(probe) <= coming.second} | size_t{coming.looks_new};
    }
    for (const size_t miss : std::span(missing).first(count)) {
      cache.preload_for_miss(steps_[miss].hash);
      if (plan_ != nullptr) plan_->preload_answer(miss);
    }
  });
}

}  // namespace dnscachesim::replay
