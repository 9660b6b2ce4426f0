#include "replay/resolver/store/cache_store.h"

namespace dnscachesim::replay {

CacheStore::CacheStore(const Spec& spec, uint64_t seed)
    : cache_(spec.keeps_sizes_only ? std::make_unique<SizesLayout>() : spec.layout->make(),
             spec.policy, spec.capacity, seed),
      verifier_(spec.verifier),
      limit_(spec.capacity.limit),
      peak_allocated_bytes_(cache_.allocated_bytes()) {
  if (verifier_ != nullptr)
    on_departure(
        [this](cache::Handle /*entry*/, cache::KeyHash hash) { verifier_->forget(cache_, hash); });
  if (!spec.keeps_sizes_only) return;
  sizes_layout_ = static_cast<SizesLayout*>(&cache_.layout());
  real_alignment_ = spec.layout->make()->alignment();
}

void CacheStore::remove_expired(uint32_t second) {
  if (!sweeper_) sweeper_ = std::make_unique<Sweeper>(cache_, false);
  sweeper_->sweep(second, size());
}

// PowerDNS's rule (`pruneMutexCollectionsVector`): it looks at a tenth of the entries, or at five
// times the excess, and each of its 1,024 shards rounds that up and looks at one more.
void CacheStore::prune(uint32_t second) {
  constexpr uint64_t kForShards = 1024 * 3 / 2;
  if (!sweeper_) sweeper_ = std::make_unique<Sweeper>(cache_, true);
  const double over = 1 - static_cast<double>(limit_) / static_cast<double>(cache_.used());
  const auto excess = static_cast<uint64_t>(is_full() ? over * static_cast<double>(size()) : 0);
  sweeper_->sweep(second, std::max(size() / 10, 5 * excess) + kForShards);
  cache_.trim();
}

void CacheStore::note_peak(uint64_t bytes) {
  constexpr uint64_t kLeastStep = 16 << 10;
  peak_allocated_bytes_ = bytes;
  if (bytes < measured_at_ + std::max(kLeastStep, measured_at_ / 50)) return;
  measured_at_ = bytes;
  peak_resident_bytes_ = peak_resident_bytes();
}

cache::EntrySize CacheStore::stage_size(const AnswerPart& part) {
  const uint32_t real = allocated_bytes_for(part.size);
  const uint32_t own = allocated_for_block(cache_.block_size(sizeof(SizesLayout::Body), 1));
  return sizes_layout_->stage_size(part.key.hash(), static_cast<int32_t>(real - own));
}

}  // namespace dnscachesim::replay
