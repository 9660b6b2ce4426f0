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
  const cache::Key& key(size_t step) const { return contents_[step].key; }
  const Exchange& exchange(size_t step) const { return *contents_[step].exchange; }

  wire::Answer answer(size_t step) const {
    const Contents& contents = contents_[step];
    wire::Answer answer = contents.exchange->answer();
    if (contents.record_count == 0) return answer;
    answer.records = std::span(pieces_).subspan(contents.first_record, contents.record_count);
    if (!steps_[step].is_negative) answer.rcode = wire::rcode::kNoError;
    return answer;
  }

 private:
  friend class Planner;

  struct Contents {
    cache::Key key;
    Exchange* exchange;
    uint32_t first_record = 0;  // in `pieces_`
    uint32_t record_count = 0;  // 0: the exchange's whole answer
  };

  std::vector<Step> steps_;
  std::vector<StepNote> notes_;
  std::vector<Contents> contents_;
  std::vector<wire::Record> pieces_;
  std::deque<cache::KeyBuffer> piece_keys_;
};

}  // namespace dnscachesim::replay
