// The last upstream: the Internet as the capture showed it.
#pragma once

#include <unordered_map>

#include "replay/resolver/capture/query_batch.h"
#include "replay/resolver/model/model.h"
#include "replay/resolver/model/packed_answer.h"
#include "replay/resolver/model/upstream.h"

namespace dnscachesim::replay {

/// Gives a query its captured answer, after the query's fetch time. A cache may hold an alias that
/// has moved since, and ask for a target that this answer no longer shows. It then gets what was
/// last given for that target.
class CapturedInternet final : public Upstream {
 public:
  explicit CapturedInternet(const Model& model)
      : serves_links_(model.storage == Storage::kRrsets) {}

  /// Of the queries that come next.
  void use(QueryBatch& batch) { batch_ = &batch; }

  Reply fetch(const Query& query, const cache::Key& link) override {
    Answer answer = recall(query);
    if (serves_links_) answer = chain_from(link, query.key, answer);
    return {.source = Reply::Source::kFetch,
            .is_failure = answer.is_failure(),
            .ready = query.asked.exact + Micros(query.fetch_micros),
            .answer = answer};
  }
  Answer recall(const Query& query) override { return batch_->answer_to(query); }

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
