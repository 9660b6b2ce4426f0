// How often each question occurs, in bounded memory.
#pragma once

#include <vector>

#include "cache/base/preload.h"
#include "cache/wire/message.h"

namespace dnscachesim::replay {

/// A hash of the lower-cased name and the type. `message` has a question. The upper half, which
/// draws the sample, is the same in every run; the lower, which picks the slot, is secret.
uint64_t hash_question(const wire::Message& message);

/// Exact until it is full. From then on it keeps a sample of the questions, chosen by their hashes,
/// along with those that were frequent by then, and its totals are estimates.
class QuestionCounts {
 public:
  /// The table takes 32 bytes for each.
  static constexpr size_t kDefaultCapacity = size_t{1} << 23;

  explicit QuestionCounts(size_t capacity = kDefaultCapacity) : capacity_(capacity) {}

  void preload(uint64_t hash) const { preload_line(&slots_[hash & (slots_.size() - 1)]); }

  /// The question's count so far, or 0 if it is outside the sample.
  uint64_t add(uint64_t hash);

  uint64_t distinct() const { return estimate(UINT64_MAX); }
  uint64_t seen_once() const { return estimate(1); }
  bool is_exact() const { return halvings_ == 0; }

 private:
  struct Slot {
    uint64_t hash = 0;
    uint64_t count = 0;  // 0 if the slot is free
  };

  bool is_sampled(uint64_t hash) const { return hash <= UINT64_MAX >> halvings_; }
  Slot& slot_for(uint64_t hash);
  void make_room();
  uint64_t estimate(uint64_t greatest_count) const;

  size_t capacity_;
  std::vector<Slot> slots_ = std::vector<Slot>(16);  // a power of two, at most half full
  size_t size_ = 0;
  int halvings_ = 0;
};

}  // namespace dnscachesim::replay
