#include "replay/resolver/lookahead.h"

namespace dnscachesim::replay {

using cache::Cache;
using cache::Probe;

void Lookahead<CacheStore>::start(const QueryBatch& batch) {
  batch_ = &batch;
  queries_ = batch.queries();
  for (ptrdiff_t place = -kLead; place < 0; ++place) take_turn(place);
}

// Calls `stage` with a cache, the place of a query, and the probes from that query on which are for
// that cache, until the burst that starts at `first` is covered.
template <typename Stage>
void Lookahead<CacheStore>::for_each_cache(ptrdiff_t first, Stage stage) {
  const ptrdiff_t end = std::min(first + kBurst, std::ssize(queries_));
  const ptrdiff_t count = stores_.size() == 1 ? end - first : 1;
  for (ptrdiff_t i = first; i >= 0 && i < end; i += count)
    stage(stores_[queries_[i].node]->cache(), i, std::span(&probes_[i % probes_.size()], count));
}

[[gnu::flatten]] void Lookahead<CacheStore>::load_buckets(ptrdiff_t first) {
  for_each_cache(first, [&](const Cache& cache, size_t place, std::span<Probe> probes) {
    for (Probe& probe : probes) probe.hash = queries_[place++].key.hash();
    cache.preload_buckets(probes);
  });
}

[[gnu::flatten]] void Lookahead<CacheStore>::load_entries(ptrdiff_t first) {
  for_each_cache(first, [](const Cache& cache, size_t /*place*/, std::span<Probe> probes) {
    cache.preload_entries(probes);
  });
}

[[gnu::flatten]] void Lookahead<CacheStore>::load_for_policy(ptrdiff_t first) {
  for_each_cache(first, [](const Cache& cache, size_t /*place*/, std::span<Probe> probes) {
    cache.preload_for_policy(probes);
  });
}

[[gnu::flatten]] void Lookahead<CacheStore>::load_for_misses(ptrdiff_t first) {
  for_each_cache(first, [&](const Cache& cache, size_t place, std::span<Probe> probes) {
    // Hits and misses come at random, so the misses are listed with no branch.
    std::array<const Query*, kBurst> missing;
    size_t count = 0;
    for (const Probe& probe : probes) {
      const Query& coming = queries_[place++];
      missing[count] = &coming;
      // Now and then the probe of a new key has found another key's entry.
      count += size_t{cache.likely_expiry(probe) <= coming.asked.second} |
               size_t{coming.observed.looks_new};
    }
    for (const Query* query : std::span(missing).first(count)) {
      cache.preload_for_miss(query->key.hash());
      batch_->preload_answer(*query);
    }
  });
}

}  // namespace dnscachesim::replay
