#include "replay/trace/history/miss_causes.h"

namespace dnscachesim::replay {

void MissCauses::post(std::vector<CacheEvent>& events) {
  const std::scoped_lock lock(mutex_);
  posted_.insert(posted_.end(), events.begin(), events.end());
  events.clear();
}

[[gnu::flatten]] void MissCauses::catch_up() {
  constexpr size_t kAhead = 2 * kPreloadBurst;  // a key's events mostly come in pairs
  in_hand_.clear();
  {
    const std::scoped_lock lock(mutex_);
    in_hand_.swap(posted_);
  }
  for (size_t i = 0; i < in_hand_.size() + kAhead; ++i) {
    if (i < in_hand_.size()) history_.preload_recent(in_hand_[i].key);
    if (i >= kAhead) take_in(in_hand_[i - kAhead]);
  }
}

[[gnu::noinline]] void MissCauses::age(uint32_t now) {
  for (KeyHistory& known : history_.all()) known.age_stored(aged_at_, now);
  aged_at_ = now;
}

void MissCauses::take_in(const CacheEvent& event) {
  if (event.kind == CacheEvent::Kind::kAged) {
    age(event.second);
    return;
  }
  KeyHistory& known = history_[event.key];
  if (event.kind == CacheEvent::Kind::kStored) {
    known.note_stored(event.second);
    return;
  }
  MissCause cause = known.cause_of_absence(event.second);
  if (event.kind != CacheEvent::Kind::kMissed) {
    if (event.kind == CacheEvent::Kind::kNotStored || cause == MissCause::kFirstSeen)
      known.note_not_stored();
    return;
  }
  if (event.expired_early && cause == MissCause::kEvicted) cause = MissCause::kExpired;
  if (event.is_uncacheable && cause != MissCause::kEvicted) cause = MissCause::kUncacheable;
  ++counts_[static_cast<size_t>(cause)];
}

}  // namespace dnscachesim::replay
