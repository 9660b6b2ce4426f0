// Loads what a profile's queries will touch beyond the one store that `Lookahead` serves: other
// pools, the notes of entries, and the keys that a miss goes on to.
#pragma once

#include "replay/resolver/pools/resolver_cache.h"

namespace dnscachesim::replay {

class PoolLookahead {
 public:
  /// Of one layer, in order.
  void add_node(ResolverCache<CacheStore>& cache) { caches_.push_back(&cache); }

  /// Before the first of the layer's `coming` queries runs.
  void reach(std::span<const Query> coming) const;

 private:
  std::vector<ResolverCache<CacheStore>*> caches_;
};

}  // namespace dnscachesim::replay
