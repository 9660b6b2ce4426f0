// One simulated cache, with what the simulator remembers beside it.
#pragma once

#include "cache/cache.h"
#include "replay/resolver/model/outcome.h"
#include "replay/resolver/model/plan.h"
#include "replay/resolver/model/sizes_layout.h"

namespace dnscachesim::replay {

struct CacheSpec {
  const cache::LayoutInfo* layout = &cache::layout_named("packed");
  cache::Cache::MakePolicy policy = cache::policy_named("lru").make;
  cache::Capacity capacity;  ///< of each node
  /// Keep sizes in place of records; the steps' sizes must have been measured in `layout`.
  bool keeps_sizes_only = false;
};

/// Of an entry, for a model that needs notes.
struct EntryNote {
  StepNote stored;
  uint32_t lifetime;
  uint32_t zone_expiry;
  uint32_t last_touched;
  /// If the entry was prefetched and that has not paid off yet: when the old one expired.
  uint32_t prefetch_pays_from;
  bool prefetch_is_counted;  ///< it came after the warm-up
  bool has_extra_second;
  bool is_failure;
};

class Node {
 public:
  Node(const CacheSpec& spec, const Model& model);

  cache::Cache& cache() { return cache_; }
  const cache::Cache& cache() const { return cache_; }

  /// Null if the model needs no notes.
  EntryNote* note(cache::KeyHash hash) const { return notes_.find(hash); }
  const ModelledBytes& modelled() const { return modelled_; }

  /// Stores step `index` of `steps`. `plan` holds its records, and may be null for a cache of
  /// sizes. Returns whether the entry was kept.
  bool store(const Steps& steps, size_t index, const Plan* plan, uint32_t expiry,
             cache::Handle existing);

  /// What a real entry of this size takes up. Needs a cache of sizes.
  uint32_t allocated_bytes_for(cache::EntrySize size) const {
    return allocated_for_block(cache_.block_size(size.body, real_alignment_)) + size.outside;
  }

  /// How long the copy of a shared RRset has left. A copy that is dead, or has no more than
  /// `leeway` seconds left, is fetched again.
  uint32_t use_shared(const Step& step, uint32_t lifetime, std::optional<uint32_t> leeway);

 private:
  static uint32_t allocated_for_block(size_t size) {
    return cache::Arena::size_of(
        cache::Arena::class_for(std::min(size, cache::Arena::max_block_size())));
  }

  cache::EntrySize stage_size(const Step& step);
  void count_modelled(const StepNote& note, int sign);

  SizesLayout* sizes_layout_ = nullptr;  // the cache's own layout, if it keeps sizes only
  cache::Cache cache_;
  size_t real_alignment_;
  cache::HashTable<EntryNote> notes_;
  ModelledBytes modelled_;
  cache::HashTable<uint32_t> shared_expiries_;
  size_t shared_to_prune_at_ = 0;
};

}  // namespace dnscachesim::replay
