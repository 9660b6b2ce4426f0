// Turns lookups into the queries that one model's resolvers get.
#pragma once

#include "replay/resolver/capture/answer_splitter.h"
#include "replay/resolver/capture/lifetimes.h"
#include "replay/resolver/capture/query_batch.h"
#include "replay/resolver/capture/router.h"
#include "replay/resolver/capture/truncations.h"

namespace dnscachesim::replay {

struct KeyRoom {
  cache::Key key;
  cache::KeyBuffer bytes;
};

/// The lookup's question if that is its key under `rule`, and otherwise the key in `room`.
const cache::Key& key_of(const Lookup& lookup, const cache::KeyRule& rule, KeyRoom& room);

/// It is the batch of the lookups that it was given last.
class QueryFeed final : public QueryBatch {
 public:
  /// Few enough to stay in the processor's first caches.
  static constexpr size_t kMostQueries = 256;

  /// `sized_in` is as for `AnswerSplitter`.
  QueryFeed(const Model& model, const cache::LayoutInfo* sized_in);

  /// Calls `consume` with this feed, for each few of the lookups in turn. Their TTLs must have been
  /// recovered.
  template <typename Consumer>
  void feed(LookupBatch lookups, Consumer consume) {
    for (; !lookups.empty(); lookups = lookups.subspan(lookups_.size())) {
      take(lookups.first(std::min(lookups.size(), kMostQueries)));
      consume(*this);
    }
  }

  LookupBatch lookups() const { return lookups_; }
  std::span<const Query> queries() const override { return {queries_.data(), lookups_.size()}; }
  Answer answer_to(const Query& query) override;
  void preload_answer(const Query& query) const override;

  const LifetimeHistogram& lifetimes() const { return lifetimes_; }

 private:
  void take(LookupBatch lookups);
  void route(const Lookup& lookup, Query& query);

  const cache::KeyRule key_rule_;
  const FetchTime fetch_time_;
  const bool reads_every_answer_;
  AnswerSplitter splitter_;
  Router router_;
  Truncations truncations_;
  LifetimeHistogram lifetimes_;

  LookupBatch lookups_;
  std::vector<Query> queries_{kMostQueries};
  std::vector<KeyRoom> keys_{kMostQueries};
};

}  // namespace dnscachesim::replay
