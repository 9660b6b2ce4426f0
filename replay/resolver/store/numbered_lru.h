// A store for the commonest sweep, several times quicker than `CacheStore`: LRU, limited in
// entries. With keys numbered beforehand it needs no index and no allocator.
#pragma once

#include "replay/resolver/model/model.h"
#include "replay/resolver/store/cache_store.h"

namespace dnscachesim::replay {

/// A key's hash is its number, from 1, and so is its handle. It is charged what a real cache is.
///
/// Each use is appended to a ring, and the victim is the first there whose entry has had no later
/// one. Unlike a linked list, the ring says which memory will be needed next.
class NumberedLru {
 public:
  struct Spec {
    CacheSpec real;  ///< which keeps sizes only, and has a limit
    uint32_t keys = 0;

    const cache::LayoutInfo* sized_in() const { return real.sized_in(); }
  };
  static constexpr bool kIsForSimpleModels = true;

  struct alignas(16) Slot {
    uint32_t last_use;  ///< its place in the ring, before wrapping
    uint32_t expiry;
    uint32_t bytes;  ///< 0: the key has no entry
    bool has_dnssec;
    bool is_failure;
  };

  static bool can_serve(const Model& model) {
    return model.is_simple() && model.nodes == 1 && model.sweep_interval == 0;
  }

  NumberedLru(const Spec& spec, uint64_t seed);

  void preload(cache::KeyHash key) const { preload_line(&slots_[key]); }

  cache::Handle find(const cache::Key& key) const {
    return slots_[key.hash()].bytes != 0 ? static_cast<cache::Handle>(key.hash())
                                         : cache::kNoHandle;
  }
  Slot& header(cache::Handle entry) const { return slots_[entry]; }
  void touch(cache::Handle entry, cache::KeyHash /*hash*/) {
    if (next_use_ - first_use_ == uses_.size()) drop_earlier_uses();
    use_at(slots_[entry].last_use = next_use_++) = entry;
  }
  void end_now(cache::Handle entry, cache::KeyHash /*hash*/, uint32_t now) {
    slots_[entry].expiry = now;
  }
  void serve(cache::Handle /*entry*/, const cache::Key& /*key*/, const Query& /*query*/) {}

  bool put(const AnswerPart& part, const cache::Admission& admission, cache::Handle existing) {
    const auto entry = static_cast<cache::Handle>(part.key.hash());
    if (existing == cache::kNoHandle) add(entry);
    Slot& slot = slots_[entry];
    const uint32_t bytes = empty_.allocated_bytes_for(part.size);
    entry_bytes_ += uint64_t{bytes} - slot.bytes;
    slot = {slot.last_use, admission.expiry, bytes, admission.has_dnssec, admission.is_failure};
    peak_bytes_ = std::max(peak_bytes_, allocated_bytes());
    return true;
  }
  void remove(cache::Handle entry) {
    --size_;
    entry_bytes_ -= std::exchange(slots_[entry].bytes, 0);
  }

  bool is_full() const { return size_ == limit_; }
  uint64_t size() const { return size_; }
  uint64_t allocated_bytes() const { return entry_bytes_ + index_bytes_; }
  uint64_t peak_allocated_bytes() const { return peak_bytes_; }
  static uint64_t peak_resident_bytes() { return 0; }
  uint64_t evictions() const { return evictions_; }

 private:
  static constexpr uint32_t kUsesAhead = 24;

  cache::Handle& use_at(uint32_t place) const { return uses_[place & mask_]; }
  // Whether it is the last use of an entry that is still held.
  bool is_current(uint32_t place) const {
    preload(use_at(place + kUsesAhead));
    const Slot& slot = slots_[use_at(place)];
    return (slot.last_use == place) & (slot.bytes != 0);
  }

  void add(cache::Handle entry) {
    if (is_full()) {
      while (!is_current(first_use_)) ++first_use_;
      remove(use_at(first_use_++));
      ++evictions_;
    }
    if (size_++ == index_capacity_) {
      index_capacity_ =
          cache::Index::capacity_for(std::min(cache::Index::grown(index_capacity_), limit_));
      index_bytes_ = cache::Index::bytes_for(index_capacity_);
    }
    touch(entry, entry);
  }
  void drop_earlier_uses();

  uint64_t limit_;
  cache::PageArray<Slot> slots_;
  cache::PageArray<cache::Handle> uses_;  // a power of two, several times the most entries
  uint32_t mask_;
  uint32_t first_use_ = 0;
  uint32_t next_use_ = 0;
  uint64_t size_ = 0;
  uint64_t entry_bytes_ = 0;
  uint64_t index_capacity_ = cache::Index::capacity_for(1);
  uint64_t index_bytes_ = cache::Index::bytes_for(1);
  uint64_t peak_bytes_ = index_bytes_;
  uint64_t evictions_ = 0;
  CacheStore empty_;  // says what entries are charged
};

}  // namespace dnscachesim::replay
