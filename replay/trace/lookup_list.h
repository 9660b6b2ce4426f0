#pragma once

#include <memory>
#include <vector>

#include "replay/trace/lookup/answer_summary.h"
#include "replay/trace/lookup/sighting.h"

namespace dnscachesim::replay {

/// The lookups of one batch, and the keys and summaries that they borrow.
class LookupList {
 public:
  /// Empties the list, and makes room for so many.
  void reset(size_t most) {
    if (most > room_) {
      room_ = most;
      keys_ = std::make_unique_for_overwrite<Storage>(most * cache::kMaxKeySize);
      lookups_.reserve(most);
    }
    lookups_.clear();
    sightings_.clear();
    next_key_ = keys_.get();
  }

  /// Lasts until `reset`.
  Bytes add_key(const wire::Message& response) {
    preload_lines_to_write<1>(next_key_, kBytesAhead / 4);  // another core read these lines last
    const Bytes key = encode_question(response, next_key_);
    next_key_ += key.size();
    return key;
  }

  Lookup& add(const formats::Event& response, Bytes key) {
    preload_lines_to_write<2>(lookups_.data() + lookups_.size(), kBytesAhead);
    return lookups_.emplace_back(response, key);
  }
  void drop_last() { lookups_.pop_back(); }

  std::span<Lookup> all() { return lookups_; }
  AnswerSummaries& summaries() { return summaries_; }
  std::vector<Sighting>& sightings() { return sightings_; }

 private:
  static constexpr size_t kBytesAhead = 1536;
  using Storage = uint8_t[];  // NOLINT(*-avoid-c-arrays): a vector would zero it

  std::vector<Lookup> lookups_;
  std::unique_ptr<Storage> keys_;
  uint8_t* next_key_ = nullptr;
  size_t room_ = 0;
  AnswerSummaries summaries_;
  std::vector<Sighting> sightings_;
};

}  // namespace dnscachesim::replay
