// The fetches of one resolver whose answers have yet to arrive.
#pragma once

#include <queue>

#include "cache/hash_table.h"
#include "cache/rules/freshness.h"
#include "replay/resolver/model/observer.h"
#include "replay/resolver/model/packed_answer.h"
#include "replay/resolver/model/upstream.h"

namespace dnscachesim::replay {

struct Fetch {
  /// A lookup may join it under either: the key of its query, and the link that was asked for.
  std::array<cache::KeyHash, 2> keys{};
  cache::Freshness asked_as = cache::Freshness::kGone;  ///< what its lookup found
  Miss miss;
  Micros ready{};
  bool is_failure = false;

  cache::KeyHash link() const { return keys[1]; }
};

class OpenFetches {
 public:
  /// If they cannot be joined, `find` finds none.
  explicit OpenFetches(bool can_be_joined) : can_be_joined_(can_be_joined) {}

  /// Copies the answer.
  void open(const Fetch& fetch, Answer answer);

  /// Lasts until the next call of `open`.
  const Fetch* find(cache::KeyHash question, cache::KeyHash link) const {
    const uint32_t* slot = slot_by_key_.find(question);
    if (slot == nullptr && link != question) slot = slot_by_key_.find(link);
    return slot != nullptr ? &slots_[*slot].fetch : nullptr;
  }

  bool has_one_ready_by(Micros time) const { return next_ready_ <= time; }
  /// Closes the one that is ready first. The result lasts until the next call of either.
  std::pair<const Fetch&, Answer> close_next();

 private:
  struct Slot {
    Fetch fetch;
    std::vector<uint8_t> packed_answer;
  };

  // When it is ready, how many were opened before it, and its slot.
  using Turn = std::tuple<Micros, uint64_t, uint32_t>;

  Micros next_ready_ = Micros::max();
  bool can_be_joined_;
  cache::HashTable<uint32_t> slot_by_key_;
  std::vector<Slot> slots_;
  std::vector<uint32_t> free_slots_;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
  uint64_t opened_ = 0;
  AnswerUnpacker unpacker_;
};

}  // namespace dnscachesim::replay
