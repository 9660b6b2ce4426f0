#pragma once

#include <deque>
#include <vector>

#include "replay/model/exchange.h"
#include "replay/model/step.h"

namespace dnscachesim::replay {

/// The steps of a few dozen lookups, with the key and the answer that each stands for.
class Plan {
 public:
  Steps steps() const { return {steps_, notes_}; }
  const cache::Key& key(size_t step) const { return *contents_[step].key; }
  const Exchange& exchange(size_t step) const { return *contents_[step].exchange; }

  /// The second uses what the first has fetched.
  void prefetch_event(size_t step) const { prefetch_line(&exchange(step).message()); }
  void prefetch_answer(size_t step) const {
    const Bytes message = exchange(step).message().bytes();
    for (const size_t at : {0, 64, 128, 192})
      prefetch_line(message.data() + std::min(at, message.size() - 1));
  }

  wire::Answer answer(size_t step) const {
    const Contents& contents = contents_[step];
    wire::Answer answer = contents.exchange->answer();
    if (contents.piece.count == 0) return answer;
    answer.records = std::span(pieces_).subspan(contents.piece.first, contents.piece.count);
    if (!steps_[step].is_negative) answer.rcode = wire::rcode::kNoError;
    return answer;
  }

 private:
  friend class Planner;

  // Records in `pieces_`; none stands for the exchange's whole answer.
  struct Piece {
    uint32_t first = 0;
    uint32_t count = 0;
  };

  struct PieceKey {
    cache::Key key;
    cache::KeyBuffer bytes;
  };

  struct Contents {
    const cache::Key* key = nullptr;
    Exchange* exchange = nullptr;
    Piece piece;
  };

  std::vector<Step> steps_;
  std::vector<StepNote> notes_;
  std::vector<Contents> contents_;
  std::vector<wire::Record> pieces_;
  std::deque<PieceKey> piece_keys_;
};

}  // namespace dnscachesim::replay
