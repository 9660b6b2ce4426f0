#pragma once

#include <deque>
#include <vector>

#include "replay/resolver/model/keying.h"
#include "replay/resolver/model/step.h"
#include "replay/trace/lookup/rrset_list.h"

namespace dnscachesim::replay {

/// The steps of some lookups, with the key and the answer that each stands for.
class Plan {
 public:
  explicit Plan(const cache::TtlLimits& limits) : limits_(limits) {}

  Steps steps() const { return {steps_, notes_}; }
  const cache::Key& key(size_t step) const { return *contents_[step].key; }
  const Lookup& demand(size_t step) const { return *contents_[step].demand; }

  /// Answers are read when asked for. Their TTLs are recovered and held to the limits. They last
  /// until another step's is asked for.
  wire::Answer answer(size_t step) const;
  wire::Answer whole_answer(const Lookup& demand) const;

  void preload_answer(size_t step) const {
    const Lookup& wanted = demand(step);
    preload_line(&wanted.outline);
    wanted.preload_response();
  }

 private:
  friend class Planner;

  // A range of an outline's RRsets. An empty one stands for the whole answer.
  struct Piece {
    uint32_t first = 0;
    uint32_t end = 0;

    bool includes(size_t rrset) const { return rrset >= first && rrset < end; }
  };

  struct Contents {
    const cache::Key* key = nullptr;
    const Lookup* demand = nullptr;
    Piece piece;
  };

  void clear();
  /// Lasts until `clear`.
  OwnedKey& new_key();
  std::span<const wire::Record> records_of(const Lookup& demand, Piece piece) const;

  cache::TtlLimits limits_;
  std::vector<Step> steps_;
  std::vector<StepNote> notes_;
  std::vector<Contents> contents_;
  std::deque<OwnedKey> keys_;
  size_t keys_used_ = 0;

  mutable wire::AnswerReader reader_;
  mutable const Lookup* last_read_ = nullptr;
  mutable wire::Answer last_answer_;
  mutable std::vector<wire::Record> piece_records_;
};

}  // namespace dnscachesim::replay
