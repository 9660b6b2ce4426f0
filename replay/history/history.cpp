#include "replay/history/history.h"

#include <algorithm>

namespace dnscachesim::replay {
namespace {

constexpr size_t kMinSlots = 256;
constexpr size_t kMaxSlots = size_t{1} << 32;
constexpr size_t kDoublesUpTo = size_t{1} << 20;  // slots; then the table grows by quarters
constexpr size_t kMaxLoadPercent = 84;

}  // namespace

History::History(uint64_t limit_bytes)
    : max_slots_(std::clamp<uint64_t>(limit_bytes / sizeof(Past), kMinSlots, kMaxSlots)),
      slots_(kMinSlots) {}

Past& History::add(cache::KeyHash hash, Past& empty) {
  Past* slot = &empty;
  const bool is_full = 100 * count_ >= kMaxLoadPercent * slots_.size();
  if (is_full && slots_.size() == max_slots_) {
    ++forgotten_;
    if (slot != &slots_[home_of(hash)]) {
      slot = slot == &slots_[0] ? &slots_[slots_.size() - 1] : slot - 1;  // the idlest of its run
    } else {
      // Emptying the end of the next run keeps the load as it is, and cuts no other hash off.
      size_t last = home_of(hash);
      while (slots_[last].fingerprint_ == 0) last = after(last);
      while (slots_[after(last)].fingerprint_ != 0) last = after(last);
      slots_[last] = {};
    }
  } else {
    if (is_full) {
      grow();
      slot = &slot_for(hash);
    }
    ++count_;
  }
  *slot = {};
  slot->fingerprint_ = fingerprint_of(hash);
  return *slot;
}

// Slots are nearly in the order of their hashes, so the old table is given back as the new fills.
void History::grow() {
  constexpr size_t kSlotsPerHugePage = cache::kHugePageSize / sizeof(Past);
  const size_t wanted = slots_.size() + slots_.size() / (slots_.size() < kDoublesUpTo ? 1 : 4);
  const auto old = std::exchange(slots_, cache::PageArray<Past>(std::min(wanted, max_slots_)));
  for (size_t i = 0; i < old.size(); ++i) {
    if (i % kSlotsPerHugePage == 0) old.pages().discard_before(i * sizeof(Past));
    if (old[i].fingerprint_ != 0) slot_for(uint64_t{old[i].fingerprint_} << kDroppedBits) = old[i];
  }
}

}  // namespace dnscachesim::replay
