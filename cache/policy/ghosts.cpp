#include "cache/policy/ghosts.h"

namespace dnscachesim::cache {

void Ghosts::push(KeyHash hash, uint32_t charge, uint32_t expiry) {
  if (used_ == ring_.size()) repack();
  const Handle at = place(used_++);
  ring_[at] = {hash, expiry, charge};
  index_.insert(hash, at + 1);
  ++count_;
  charge_ += charge;
}

void Ghosts::trim_to(uint64_t limit) {
  constexpr size_t kPreloadDistance = 8;
  while (charge_ > limit) {
    if (used_ > kPreloadDistance) index_.preload(ring_[place(kPreloadDistance)].hash);
    if (ring_[oldest_].charge != 0) erase(place(0));
    oldest_ = place(1);
    --used_;
  }
}

bool Ghosts::take(KeyHash hash, uint32_t now) {
  const Handle found =
      index_.find(hash, [&](Handle handle) { return ring_[handle - 1].hash == hash; });
  if (found == kNoHandle) return false;
  erase(found - 1);
  return now < ring_[found - 1].expiry;
}

void Ghosts::erase(Handle at) {
  index_.erase(ring_[at].hash, at + 1);
  charge_ -= std::exchange(ring_[at].charge, 0);
  --count_;
}

// Moves the ghosts to a ring half as large again as they need.
void Ghosts::repack() {
  PageArray<Ghost> ring(count_ + count_ / 2 + 4);
  index_ = Index(ring.size());
  Handle kept = 0;
  for (size_t i = 0; i < used_; ++i) {
    const Ghost& ghost = ring_[place(i)];
    if (ghost.charge == 0) continue;
    ring[kept] = ghost;
    index_.insert(ghost.hash, ++kept);
  }
  ring_ = std::move(ring);
  oldest_ = 0;
  used_ = count_;
}

}  // namespace dnscachesim::cache
