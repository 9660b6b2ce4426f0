// The commonest sweep, several times quicker: one LRU cache, limited in entries, under a model that
// needs no notes. With keys numbered beforehand it needs no index and no allocator. Its outcome is
// that of `Simulation` in every figure, and the tests hold it to that.
#pragma once

#include "replay/resolver/model/node.h"
#include "replay/resolver/model/tally.h"

namespace dnscachesim::replay {

class NumberedLru {
 public:
  static bool can_follow(const Model& model);

  /// Steps will have a `key_number` from 1 to `keys`. `spec` keeps sizes only, and has a limit.
  NumberedLru(const Model& model, const CacheSpec& spec, uint32_t keys);

  void run(std::span<const Step> steps);
  Outcome outcome() const;

 private:
  // By key number. Slot 0 closes the list into a ring: its `newer` is the oldest entry.
  struct Slot {
    uint32_t newer;
    uint32_t older;
    uint32_t expiry;
    uint32_t bytes : 31;  // 0: the key has no entry
    bool has_dnssec : 1;
  };

  void preload(std::span<const Step> steps, size_t current) const;
  void look_up(const Step& step);
  void store(const Step& step, uint32_t expiry);
  void make_room();
  void remove(uint32_t key);
  void link_as_newest(uint32_t key);
  void unlink(uint32_t key);
  Holdings holdings() const;

  uint64_t limit_;
  Node empty_node_;  // says what entries are charged
  cache::PageArray<Slot> slots_;
  uint64_t entries_ = 0;
  uint64_t entry_bytes_ = 0;
  uint64_t index_capacity_ = cache::Index::capacity_for(1);
  uint64_t evictions_ = 0;
  Tally tally_;
};

}  // namespace dnscachesim::replay
