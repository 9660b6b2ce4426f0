// Lookups come in the order of their responses. This puts them in the order of their queries.
#pragma once

#include <deque>
#include <queue>
#include <vector>

#include "replay/trace/lookup/clock.h"

namespace dnscachesim::replay {

/// Holds lookups back for as long as a client waits, or for less if they take too much memory. One
/// whose response comes later than that is asked as early as can still be.
class QueryOrder {
 public:
  /// The batch and all that it borrows must last for as long as it is held. It is not empty.
  void add(LookupBatch batch);

  /// Whether the oldest batch need wait no longer.
  bool can_release() const;
  /// Lets the oldest batch go, and gives all lookups up to its last, with their new times. They
  /// last until the next call, and may borrow from that batch.
  LookupBatch release();

  size_t batches_held() const { return batches_.size(); }

 private:
  struct Waiting {
    int64_t asked_ns;
    uint64_t number;
    const Lookup* lookup;

    bool operator>(const Waiting& other) const {
      return std::pair(asked_ns, number) > std::pair(other.asked_ns, other.number);
    }
  };

  struct HeldBatch {
    int64_t last_asked_ns = 0;
    uint64_t bytes = 0;
  };

  // Most lookups are hits, which come in order and need no heap.
  std::deque<Waiting> in_order_;
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> overtaken_;
  std::deque<HeldBatch> batches_;
  uint64_t bytes_held_ = 0;
  uint64_t added_ = 0;
  int64_t newest_ns_ = 0;
  Clock clock_;
  std::vector<Lookup> released_;
};

}  // namespace dnscachesim::replay
