#pragma once

#include <algorithm>

#include "cache/base/preload.h"
#include "cache/base/split_mix.h"
#include "cache/key.h"
#include "cache/memory/pages.h"

namespace dnscachesim::cache {

/// A flat map from key hashes to plain values, for bookkeeping beside a cache. Pointers into it
/// last until the next insertion or erasure.
template <typename Value>
class HashTable {
 public:
  size_t size() const { return size_; }

  void preload(KeyHash hash) const {
    preload_lines<2>(slots_.pages().data(), home_of(hash) * sizeof(Slot));
  }

  Value* find(KeyHash hash) const {
    if (size_ == 0) return nullptr;
    Slot& slot = slots_[place_of(marked(hash))];
    return slot.hash == 0 ? nullptr : &slot.value;
  }

  /// A new value is `Value{}`.
  Value& operator[](KeyHash hash) {
    if (4 * size_ >= 3 * slots_.size())
      rebuild(std::max<size_t>(64, 2 * slots_.size()), [](const Value&) { return false; });
    Slot& slot = slots_[place_of(marked(hash))];
    if (slot.hash == 0) {
      slot = {marked(hash), Value{}};
      ++size_;
    }
    return slot.value;
  }

  void erase(KeyHash hash) {
    if (size_ == 0) return;
    size_t hole = place_of(marked(hash));
    if (slots_[hole].hash == 0) return;
    // Later slots of the run move back unless that would put them before their home.
    for (size_t at = after(hole); slots_[at].hash != 0; at = after(at)) {
      if (distance(home_of(slots_[at].hash), at) >= distance(hole, at)) {
        slots_[hole] = slots_[at];
        hole = at;
      }
    }
    slots_[hole].hash = 0;
    --size_;
  }

  template <typename Predicate>
  void erase_if(Predicate is_unwanted) {
    rebuild(slots_.size(), is_unwanted);
  }

 private:
  struct Slot {
    KeyHash hash;  // 0: empty
    Value value;
  };

  static KeyHash marked(KeyHash hash) { return std::max<KeyHash>(hash, 1); }
  size_t home_of(KeyHash hash) const { return scale_to(secret_half(hash), slots_.size()); }
  size_t after(size_t at) const { return (at + 1) & (slots_.size() - 1); }
  size_t distance(size_t from, size_t to) const { return (to - from) & (slots_.size() - 1); }

  size_t place_of(KeyHash hash) const {
    size_t at = home_of(hash);
    while (slots_[at].hash != 0 && slots_[at].hash != hash) at = after(at);
    return at;
  }

  template <typename Predicate>
  [[gnu::noinline]] void rebuild(size_t slot_count, Predicate is_unwanted) {
    const PageArray<Slot> old = std::exchange(slots_, PageArray<Slot>(slot_count));
    size_ = 0;
    for (const Slot& slot : old.values()) {
      if (slot.hash == 0 || is_unwanted(slot.value)) continue;
      slots_[place_of(slot.hash)] = slot;
      ++size_;
    }
  }

  PageArray<Slot> slots_;  // a power of two
  size_t size_ = 0;
};

}  // namespace dnscachesim::cache
