// Works out the TTLs that zones set, from those that a cache had already counted down. It is the
// same for every model and cache, so it can run ahead of them, on another thread.
#pragma once

#include "replay/history/miss_causes.h"
#include "replay/history/outline.h"

namespace dnscachesim::replay {

class TtlRecovery {
 public:
  explicit TtlRecovery(uint64_t history_limit) : history_(history_limit) {}

  /// A hint, for each time that the coming batch has grown by one.
  void expect(DemandBatch so_far) const {
    if (so_far.size() % kPrefetchBurst != 0) return;
    for (const Demand& demand : so_far.last(kPrefetchBurst))
      history_.prefetch(demand.question.hash());
  }

  /// Takes each batch in turn. The demands then borrow from `outlines`.
  void recover(std::span<Demand> demands, Outlines& outlines);

  const History& history() const { return history_; }
  /// Shares the history, since a plain key and its RRset have one past.
  MissCauses& miss_causes() { return miss_causes_; }

 private:
  uint32_t recover(Demand& demand, cache::KeyHash rrset, uint32_t seen_ttl);
  void recover_outline(Demand& demand, Outline& outline);

  History history_;
  MissCauses miss_causes_{history_};
  wire::AnswerReader reader_;
};

}  // namespace dnscachesim::replay
