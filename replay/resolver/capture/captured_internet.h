// The Internet as the capture showed it.
#pragma once

#include <unordered_map>

#include "replay/resolver/capture/query_batch.h"
#include "replay/resolver/model/model.h"
#include "replay/resolver/model/packed_answer.h"

namespace dnscachesim::replay {

/// Gives a query its captured answer. A cache may hold an alias that has moved since, and ask for a
/// target that this answer no longer shows. It then gets what was last given for that target.
/// Answers last until the next call.
class CapturedInternet {
 public:
  explicit CapturedInternet(const Model& model)
      : serves_links_(model.storage == Storage::kRrsets) {}

  /// Of the queries that come next.
  void use(QueryBatch& batch) { batch_ = &batch; }

  /// `link` is the query's own key, or the one that cached aliases have led to. The answer starts
  /// there if it can.
  Answer answer_from(const cache::Key& link, const Query& query) {
    return serves_links_ ? chain_from(link, query.key, answer_to(query)) : answer_to(query);
  }
  Answer answer_to(const Query& query) { return batch_->answer_to(query); }

 private:
  // When so many targets are known, those that were not given since the last such time are dropped.
  static constexpr size_t kTargetsPerGeneration = 100'000;

  using AnswerByTarget = std::unordered_map<cache::KeyHash, std::vector<uint8_t>>;

  Answer chain_from(const cache::Key& link, const cache::Key& question, Answer captured);
  std::optional<Answer> last_given_for(const cache::Key& target);
  void remember_targets(Answer answer, const cache::Key& question);

  const bool serves_links_;
  QueryBatch* batch_ = nullptr;
  AnswerByTarget recent_;
  AnswerByTarget older_;
  std::vector<uint8_t> recalled_;
  AnswerUnpacker unpacker_;
};

}  // namespace dnscachesim::replay
