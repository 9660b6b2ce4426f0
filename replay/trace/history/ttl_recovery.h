// Works out the TTLs that zones set, from those that a cache had already counted down. It is the
// same for every model and cache, so it can run ahead of them, on another thread.
#pragma once

#include "replay/trace/history/miss_causes.h"
#include "replay/trace/lookup/answer_summary.h"

namespace dnscachesim::replay {

class TtlRecovery {
 public:
  explicit TtlRecovery(uint64_t history_limit) : history_(history_limit) {}

  /// A hint, for each time that the coming batch has grown by one.
  void expect(LookupBatch so_far) const {
    if (so_far.size() % kPreloadBurst != 0) return;
    for (const Lookup& lookup : so_far.last(kPreloadBurst))
      history_.preload(lookup.question.hash());
  }

  /// Takes each batch in turn. The lookups then borrow from `summaries`.
  void recover(std::span<Lookup> lookups, AnswerSummaries& summaries);

  const History& history() const { return history_; }
  /// Shares the history, since a plain key and its RRset have one history.
  MissCauses& miss_causes() { return miss_causes_; }

 private:
  void age(uint32_t now);
  uint32_t recover(Lookup& lookup, cache::KeyHash rrset, uint32_t seen_ttl);
  void recover_summary(Lookup& lookup, AnswerSummary& summary);

  History history_;
  uint32_t aged_at_ = 0;
  MissCauses miss_causes_{history_};
  wire::AnswerReader reader_;
};

}  // namespace dnscachesim::replay
