#include "replay/resolver/store/cache_store.h"

namespace dnscachesim::replay {

CacheStore::CacheStore(const Spec& spec, uint64_t seed)
    : cache_(spec.keeps_sizes_only ? std::make_unique<SizesLayout>() : spec.layout->make(),
             spec.policy, spec.capacity, seed),
      verifier_(spec.verifier),
      limit_(spec.capacity.limit) {
  if (verifier_ != nullptr)
    on_departure([this](cache::KeyHash hash) { verifier_->forget(cache_, hash); });
  if (!spec.keeps_sizes_only) return;
  sizes_layout_ = static_cast<SizesLayout*>(&cache_.layout());
  real_alignment_ = spec.layout->make()->alignment();
}

cache::EntrySize CacheStore::stage_size(const AnswerPart& part) {
  const uint32_t real = allocated_bytes_for(part.size);
  const uint32_t own = allocated_for_block(cache_.block_size(sizeof(SizesLayout::Body), 1));
  return sizes_layout_->stage_size(part.key.hash(), static_cast<int32_t>(real - own));
}

}  // namespace dnscachesim::replay
