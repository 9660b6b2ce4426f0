// Turns lookups into the queries that one model's resolvers get.
#pragma once

#include "replay/resolver/capture/answer_splitter.h"
#include "replay/resolver/capture/lifetimes.h"
#include "replay/resolver/capture/query_batch.h"
#include "replay/resolver/capture/router.h"
#include "replay/resolver/capture/truncations.h"
#include "replay/trace/zones/atlas.h"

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

  /// Of the first layer, with the others behind it. `sized_in` is as for `AnswerSplitter`.
  QueryFeed(std::span<const Layer> layers, const cache::LayoutInfo* sized_in);

  void hear(std::span<const Sighting> sightings);

  /// Calls `consume` with this feed, for each few of the lookups in turn. Their TTLs must have been
  /// recovered.
  template <typename Consumer>
  void feed(LookupBatch lookups, Consumer consume) {
    for (; !lookups.empty(); lookups = lookups.subspan(lookups_.size())) {
      take(lookups.first(std::min(lookups.size(), kMostQueries)));
      consume(*this);
      learn_the_rest();
    }
  }

  LookupBatch lookups() const { return lookups_; }
  std::span<const Query> queries() const override { return {queries_.data(), lookups_.size()}; }
  Answer answer_to(const Query& query) override;
  void preload_answer(const Query& query) const override;
  QueryBatch* behind() override { return behind_.get(); }

  /// Under the last layer's rules, after the warm-up.
  const LifetimeHistogram& lifetimes() const {
    const QueryFeed* last = this;
    while (last->behind_) last = last->behind_.get();
    return last->lifetimes_;
  }

 private:
  void take(LookupBatch lookups);
  void make_queries(LookupBatch lookups);
  void route(const Lookup& lookup, Query& query);
  void learn_up_to(size_t end);
  void learn_the_rest();

  const cache::KeyRule key_rule_;
  const Pace pace_;
  const uint32_t warmup_;
  const FetchTime fetch_time_;
  const bool reads_every_answer_;
  AnswerSplitter splitter_;
  Router router_;
  Truncations truncations_;
  LifetimeHistogram lifetimes_;
  std::unique_ptr<Atlas> atlas_;  // for a layer that recurses
  std::unique_ptr<QueryFeed> behind_;

  LookupBatch lookups_;
  size_t learned_ = 0;  // by the atlas, which must not know of later lookups when it is asked
  std::optional<uint16_t> answered_;  // the place of this answer
  Answer answer_;
  std::vector<Query> queries_{kMostQueries};
  std::vector<KeyRoom> keys_{kMostQueries};
};

}  // namespace dnscachesim::replay
