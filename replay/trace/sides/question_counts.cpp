#include "replay/trace/sides/question_counts.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "cache/key.h"

namespace dnscachesim::replay {

uint64_t hash_question(const wire::Message& message) {
  cache::KeyBuffer bytes;
  return std::rotl(cache::Key::encode({message.qname(), message.qtype()}, bytes.data()).hash(), 32);
}

uint64_t QuestionCounts::add(uint64_t hash) {
  if (2 * size_ >= slots_.size()) make_room();
  Slot& slot = slot_for(hash);
  if (slot.count == 0) {
    if (!is_sampled(hash)) return 0;
    slot.hash = hash;
    ++size_;
  }
  return ++slot.count;
}

QuestionCounts::Slot& QuestionCounts::slot_for(uint64_t hash) {
  const size_t mask = slots_.size() - 1;
  size_t at = hash & mask;
  while (slots_[at].count != 0 && slots_[at].hash != hash) at = (at + 1) & mask;
  return slots_[at];
}

void QuestionCounts::make_room() {
  constexpr size_t kFrequentShare = 8;  // at most one question in this many is kept as frequent
  const bool is_full = size_ >= capacity_;
  if (is_full) halvings_ = std::min(halvings_ + 1, 63);
  uint64_t total = 0;
  for (const Slot& slot : slots_) total += slot.count;
  const uint64_t frequent = is_full ? kFrequentShare * total / size_ : 0;

  const std::vector<Slot> old =
      std::exchange(slots_, std::vector<Slot>(slots_.size() * (is_full ? 1 : 2)));
  size_ = 0;
  for (const Slot& slot : old) {
    if (slot.count == 0 || (!is_sampled(slot.hash) && slot.count <= frequent)) continue;
    slot_for(slot.hash) = slot;
    ++size_;
  }
}

uint64_t QuestionCounts::estimate(uint64_t greatest_count) const {
  const auto sampled = std::ranges::count_if(slots_, [&](const Slot& slot) {
    return slot.count != 0 && slot.count <= greatest_count && is_sampled(slot.hash);
  });
  return static_cast<uint64_t>(sampled) << halvings_;
}

}  // namespace dnscachesim::replay
