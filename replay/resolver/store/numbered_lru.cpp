#include "replay/resolver/store/numbered_lru.h"

namespace dnscachesim::replay {
namespace {

size_t ring_size_for(uint64_t entries) {
  constexpr uint64_t kLargest = uint64_t{1} << 31;  // so that places may wrap
  if (entries >= kLargest / 2) throw std::length_error("a cache holds at most a billion entries");
  return std::min(std::bit_ceil(4 * entries), kLargest);
}

}  // namespace

NumberedLru::NumberedLru(const Spec& spec, uint64_t seed)
    : limit_(spec.real.capacity.limit),
      slots_(size_t{spec.keys} + 1),
      uses_(ring_size_for(std::min<uint64_t>(limit_, spec.keys))),
      mask_(static_cast<uint32_t>(uses_.size() - 1)),
      empty_(spec.real, seed) {}

void NumberedLru::drop_earlier_uses() {
  uint32_t kept = first_use_;
  for (uint32_t place = first_use_; place != next_use_; ++place) {
    if (!is_current(place)) continue;
    slots_[use_at(kept) = use_at(place)].last_use = kept;
    ++kept;
  }
  next_use_ = kept;
}

}  // namespace dnscachesim::replay
