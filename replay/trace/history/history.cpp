#include "replay/trace/history/history.h"

#include <algorithm>
#include <vector>

namespace dnscachesim::replay {
namespace {

constexpr size_t kMinSlots = 256;
constexpr size_t kMaxSlots = size_t{1} << 32;
// A small table doubles, and is kept half empty, since short runs of slots are quicker to search. A
// larger one saves memory: it fills further, and grows by quarters.
constexpr size_t kDoublesUpTo = size_t{1} << 21;
constexpr size_t kSmallLoadPercent = 50;
constexpr size_t kSparseLoadPercent = 60;
constexpr size_t kMaxLoadPercent = 84;

}  // namespace

History::History(uint64_t limit_bytes)
    : max_slots_(std::clamp<uint64_t>(limit_bytes / sizeof(KeyHistory), kMinSlots, kMaxSlots)),
      slots_(kMinSlots) {}

KeyHistory& History::add(cache::KeyHash hash, KeyHistory& empty) {
  KeyHistory* slot = &empty;
  const bool is_small = slots_.size() < std::min(kDoublesUpTo, max_slots_);
  const bool is_full =
      100 * count_ >= (is_small ? kSmallLoadPercent : kMaxLoadPercent) * slots_.size();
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
    const bool is_sparse = 100 * count_ < kSparseLoadPercent * slots_.size();
    usual_run_bytes_ = (is_sparse ? 2 : 8) * sizeof(KeyHistory);
  }
  *slot = {};
  slot->fingerprint_ = fingerprint_of(hash);
  return *slot;
}

size_t History::next_size() const {
  const size_t wanted = slots_.size() + slots_.size() / (slots_.size() < kDoublesUpTo ? 1 : 4);
  // After a tiny last step, most histories would have to wait in `grow`.
  return wanted + wanted / 256 < max_slots_ ? wanted : max_slots_;
}

// In place, from the end: slots are nearly in the order of their hashes, so a history's new home
// lies among those that have moved already. The few at either end for which that fails wait.
void History::grow() {
  const size_t old_size = slots_.size();
  slots_.grow_to(next_size());
  std::vector<KeyHistory> waiting;
  for (size_t i = old_size; i-- > 0;) {
    if (slots_[i].fingerprint_ == 0) continue;
    const KeyHistory known = std::exchange(slots_[i], {});
    const size_t home = home_of(hash_of(known));
    size_t at = home < i ? slots_.size() : home;
    while (at < slots_.size() && slots_[at].fingerprint_ != 0) ++at;
    (at < slots_.size() ? slots_[at] : waiting.emplace_back()) = known;
  }
  for (const KeyHistory& known : waiting) slot_for(hash_of(known)) = known;
}

}  // namespace dnscachesim::replay
