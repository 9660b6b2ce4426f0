// One layer of a site: the same cache at each of its nodes.
#pragma once

#include "replay/resolver/pool_lookahead.h"
#include "replay/resolver/resolver.h"
#include "replay/resolver/store/numbered_lru.h"

namespace dnscachesim::replay {

template <typename Store>
class LayerNodes {
 public:
  /// `next` is null for the last layer. It and `site` outlive this one.
  LayerNodes(Site& site, Layer layer, const typename Store::Spec& spec, LayerNodes* next);
  LayerNodes(const LayerNodes&) = delete;
  LayerNodes& operator=(const LayerNodes&) = delete;

  /// Of the queries that come next.
  void use(QueryBatch& batch) {
    internet_.use(batch);
    queries_ = batch.queries();
  }

  /// For a model that `needs_metadata`, before the query at this place runs in any layer.
  void look_ahead(size_t place) const { lookahead_.reach(queries_.subspan(place)); }

  Reply resolve(const Query& query) {
    if (query.observed.has_lower_ttl) correct_ttls(query);
    const Reply reply = nodes_[query.node]->resolve(query);
    if (Store::kIsForSimpleModels && !query.observed.has_proofs) return reply;
    count_.add(reply.depth == 0 && reply.is_hit());
    if (reply.depth != 0) return reply;
    if (query.observed.has_proofs && reply.served.lacks_proofs) add_proofs(query);
    if (layer_.model.tracks_freshness && reply.is_hit() && !query.is_refresh)
      judge_freshness(query, reply.served);
    return reply;
  }

  bool is_sweep_due(uint32_t second) const { return second >= next_sweep_; }
  void sweep(uint32_t second);
  void restart(Instant now);
  /// No pool is over its limit afterwards.
  void trim();
  void forget_counts() { count_ = {}; }

  const Layer& layer() const { return layer_; }
  Store& main_store(uint32_t node) { return nodes_[node]->cache().pools().main().store(); }
  /// Calls `visit` with the store and the room of each of the node's pools that hold answers.
  template <typename Visitor>
  void for_each_store(uint32_t node, Visitor visit) const {
    nodes_[node]->cache().pools().for_each([&](const auto& pool, PoolKind kind, const Room& room) {
      if (kind != PoolKind::kRrsets) visit(pool.store(), room);
    });
  }
  /// `size` is that of the run. Layers are added to their tier from the front.
  void add_to(TierOutcome& tier, cache::Capacity size) const;

 private:
  // What the captured answer tells after the event, apart from the resolver's work.
  [[gnu::noinline]] void correct_ttls(const Query& query);
  [[gnu::noinline]] void add_proofs(const Query& query);
  [[gnu::noinline]] void judge_freshness(const Query& query, Served served);

  Behind as_behind();

  Site& site_;
  const Layer layer_;
  CapturedInternet internet_;
  AssumedAnswers assumed_;
  std::vector<std::unique_ptr<Resolver<Store>>> nodes_;
  PoolLookahead lookahead_;
  std::span<const Query> queries_;
  HitCount count_;
  uint64_t next_sweep_;
};

extern template class LayerNodes<CacheStore>;
extern template class LayerNodes<NumberedLru>;

}  // namespace dnscachesim::replay
