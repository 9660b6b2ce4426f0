#include "replay/resolver/open_fetches.h"

#include <cassert>

namespace dnscachesim::replay {

void OpenFetches::open(const Fetch& fetch, Answer answer) {
  assert(find(fetch.keys[0], fetch.keys[1]) == nullptr);
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<uint32_t>(slots_.size()));
    slots_.emplace_back();
  }
  const uint32_t number = free_slots_.back();
  free_slots_.pop_back();
  Slot& slot = slots_[number];
  slot.fetch = fetch;
  slot.packed_answer.clear();
  pack_answer(answer, slot.packed_answer);
  if (can_be_joined_) {
    for (const cache::KeyHash key : fetch.keys) slot_by_key_[key] = number;
  }
  turns_.emplace(fetch.ready, opened_++, number);
  next_ready_ = std::min(next_ready_, fetch.ready);
}

std::pair<const Fetch&, Answer> OpenFetches::close_next() {
  const uint32_t number = std::get<2>(turns_.top());
  turns_.pop();
  next_ready_ = turns_.empty() ? Micros::max() : std::get<0>(turns_.top());
  const Slot& slot = slots_[number];
  for (const cache::KeyHash key : slot.fetch.keys) slot_by_key_.erase(key);
  free_slots_.push_back(number);
  assert(free_slots_.size() + turns_.size() == slots_.size());
  return {slot.fetch, unpacker_.unpack(slot.packed_answer.data())};
}

}  // namespace dnscachesim::replay
