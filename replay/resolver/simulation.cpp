#include "replay/resolver/simulation.h"

namespace dnscachesim::replay {
namespace {

uint64_t duplicated_entries(const std::vector<const CacheStore*>& stores) {
  cache::HashTable<bool> seen;
  uint64_t duplicates = 0;
  for (const CacheStore* store : stores) {
    store->cache().for_each([&](cache::Handle entry) {
      cache::KeyBuffer scratch;
      duplicates += std::exchange(seen[store->cache().key(entry, scratch).hash()], true) ? 1 : 0;
    });
  }
  return duplicates;
}

uint64_t stale_bytes(const cache::Cache& cache, uint32_t now, uint32_t window) {
  uint64_t bytes = 0;
  cache.for_each([&](cache::Handle entry) {
    if (cache::freshness_of(cache.header(entry), now, window) == Freshness::kStale)
      bytes += cache.allocated_bytes(entry);
  });
  return bytes;
}

// The figures that need a real cache. Where `NumberedLru` runs, nobody asks for them.
void add_cache_figures(const std::vector<const CacheStore*>& stores, const Model& model,
                       uint32_t now, Outcome& outcome) {
  if (model.nodes > 1) outcome.duplicated_entries = duplicated_entries(stores);
  for (const CacheStore* store : stores) {
    outcome.peak_used = std::max(outcome.peak_used, store->cache().peak_used());
    if (model.stale_window > 0)
      outcome.stale_bytes += stale_bytes(store->cache(), now, model.stale_window);
  }
}

}  // namespace

template <typename Store>
Simulation<Store>::Simulation(const Model& model, const typename Store::Spec& spec,
                              Observer* observer)
    : site_{.model = model, .observer = observer},
      internet_(model),
      next_sweep_(model.sweep_interval),
      is_warm_(model.warmup == 0),
      by_node_(model.nodes) {
  assert(!Store::kIsForSimpleModels || model.is_simple());
  for (uint32_t node = 0; node < model.nodes; ++node) {
    ResolverCache<Store>& cache =
        resolvers_.emplace_back(std::make_unique<Node>(site_, spec, internet_, node))->cache();
    cache.for_each_pool([&](const Pool<Store>& pool) { stores_.push_back(&pool.store()); });
    lookahead_.add_node(cache.main_pool().store());
  }
  timeline_.add({});
}

template <typename Store>
void Simulation<Store>::run(QueryBatch& batch) {
  internet_.use(batch);
  lookahead_.start(batch);
  for (const Query& query : batch.queries()) {
    lookahead_.reach(query);
    run(query);
    ++position_;
  }
}

template <typename Store>
void Simulation<Store>::run(const Query& query) {
  assert(query.asked.exact >= now_.exact);
  if (query.asked.second != now_.second) advance_to(query.asked);
  if (query.observed.has_lower_ttl) correct_ttls(query);
  const Reply reply = resolvers_[query.node]->resolve(query);
  count(query, reply);
  if (query.observed.has_proofs && reply.served.lacks_proofs) add_proofs(query);
  if (!Store::kIsForSimpleModels && site_.model.tracks_freshness && reply.is_hit())
    judge_freshness(query, reply.served);
}

// Before the first query of each second.
template <typename Store>
void Simulation<Store>::advance_to(const Instant& now) {
  now_ = now;
  if (!is_warm_ && now.second >= site_.model.warmup) {
    for (const auto& resolver : resolvers_)
      resolver->receive_until(std::chrono::seconds(site_.model.warmup) - Micros(1));
    end_warmup();
  }
  const bool is_sweep_due = site_.model.sweep_interval != 0 && now.second >= next_sweep_;
  if (!timeline_.wants(now.second) && !is_sweep_due) return;
  for (const auto& resolver : resolvers_) resolver->receive_until(now.exact);
  if (timeline_.wants(now.second)) timeline_.add(moment(now.second));
  if (is_sweep_due) sweep();
}

template <typename Store>
void Simulation<Store>::end_warmup() {
  is_warm_ = true;
  during_warmup_ = std::exchange(site_.stats, {}).all;
  by_type_.clear();
  std::ranges::fill(by_node_, HitCount{});
}

template <typename Store>
void Simulation<Store>::sweep() {
  const Model& model = site_.model;
  const uint32_t last_due = now_.second - now_.second % model.sweep_interval;
  next_sweep_ = uint64_t{last_due} + model.sweep_interval;
  if (last_due < model.stale_window) return;
  for (const auto& resolver : resolvers_) {
    resolver->cache().for_each_pool(
        [&](Pool<Store>& pool) { pool.store().remove_expired(last_due - model.stale_window); });
  }
}

template <typename Store>
void Simulation<Store>::count(const Query& query, const Reply& reply) {
  Stats& stats = site_.stats;
  const bool is_hit = reply.is_hit();
  stats.all.add(is_hit);
  const Micros wait = Store::kIsForSimpleModels ? Micros() : reply.ready - query.asked.exact;
  if (reply.is_failure || wait != Micros()) count_wait(reply.source, reply.is_failure, wait);
  if (Store::kIsForSimpleModels) return;  // a sweep asks for no more
  if (reply.source == Reply::Source::kStaleCache) ++stats.stale_hits;
  if (query.observed.is_negative) stats.negative.add(is_hit);
  if (query.type >= by_type_.size()) by_type_.resize(size_t{query.type} + 1);
  by_type_[query.type].add(is_hit);
  by_node_[query.node].add(is_hit);
}

template <typename Store>
void Simulation<Store>::count_wait(Reply::Source source, bool is_failure, Micros wait) {
  if (source == Reply::Source::kJoinedFetch) ++site_.stats.joined;
  if (is_failure || wait > kClientPatience) {
    ++site_.stats.failed;
  } else {
    site_.stats.waits.add(static_cast<double>(wait.count()));
  }
}

template <typename Store>
void Simulation<Store>::correct_ttls(const Query& query) {
  Node& resolver = *resolvers_[query.node];
  resolver.receive_until(query.asked.exact);
  for (const AnswerPart& part : internet_.recall(query).parts) {
    if (part.role == Role::kNeeded)
      resolver.cache().pool_for(part).end_if_outliving(part, query.asked.second);
  }
}

// The real cache had the proofs all along. Only a query with DO was shown them.
template <typename Store>
void Simulation<Store>::add_proofs(const Query& query) {
  for (const AnswerPart& part : internet_.recall(query).parts) {
    if (part.role == Role::kNeeded && part.has_dnssec && part.lifetime != 0)
      resolvers_[query.node]->cache().pool_for(part).add_proofs(part, query.asked.second);
  }
}

template <typename Store>
void Simulation<Store>::judge_freshness(const Query& query, Served served) {
  if (!served.is_whole) return;
  site_.stats.hits_past_ttl += served.is_past_ttl ? 1 : 0;
  uint32_t digest = 0;
  for (const AnswerPart& part : internet_.recall(query).parts) {
    if (part.role != Role::kNeeded) continue;
    if (part.lifetime == 0 || part.is_failure) return;
    digest += part.digest;
  }
  site_.stats.hits_changed += digest != served.digest ? 1 : 0;
}

template <typename Store>
Moment Simulation<Store>::moment(uint32_t second) const {
  Moment moment{second, during_warmup_};
  moment.count += site_.stats.all;
  for (const Store* store : stores_) {
    moment.entries += store->size();
    moment.allocated_bytes += store->allocated_bytes();
  }
  return moment;
}

template <typename Store>
Outcome Simulation<Store>::finish() {
  const Model& model = site_.model;
  for (const auto& resolver : resolvers_) resolver->receive_until(Micros::max() - Micros(1));
  const Moment end = moment(now_.second + 1);
  Outcome outcome{.timeline = timeline_.ended_by(end),
                  .entries = end.entries,
                  .allocated_bytes = end.allocated_bytes};
  for (uint32_t number = 0; number < model.nodes; ++number) {
    NodeOutcome& node = outcome.nodes.emplace_back(NodeOutcome{by_node_[number]});
    resolvers_[number]->cache().for_each_pool([&](const Pool<Store>& pool) {
      node.entries += pool.store().size();
      node.allocated_bytes += pool.store().allocated_bytes();
      outcome.most_entries = std::max(outcome.most_entries, pool.store().size());
      outcome.evictions += pool.store().evictions();
      outcome.modelled.add(pool.modelled());
    });
  }
  if constexpr (!Store::kIsForSimpleModels) add_cache_figures(stores_, model, now_.second, outcome);
  if (!is_warm_) return outcome;
  outcome.stats = site_.stats;
  outcome.counted_seconds = end.second - model.warmup;
  for (size_t type = 0; type < by_type_.size(); ++type) {
    if (by_type_[type].lookups != 0) outcome.by_type[static_cast<uint16_t>(type)] = by_type_[type];
  }
  assert(outcome.stats.joined <= outcome.stats.all.misses());
  assert(outcome.stats.stale_hits <= outcome.stats.all.hits);
  return outcome;
}

template class Simulation<CacheStore>;
template class Simulation<NumberedLru>;

}  // namespace dnscachesim::replay
