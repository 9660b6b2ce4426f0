#include "replay/resolver/simulation.h"

namespace dnscachesim::replay {
namespace {

// A key counts once for each kind of pool.
uint64_t duplicated_entries(const std::vector<const CacheStore*>& stores,
                            const std::vector<Room>& rooms) {
  std::map<std::string_view, cache::HashTable<bool>> seen_by_pool;
  uint64_t duplicates = 0;
  for (size_t i = 0; i < stores.size(); ++i) {
    const CacheStore* store = stores[i];
    cache::HashTable<bool>& seen = seen_by_pool[rooms[i].name];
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
void add_cache_figures(const std::vector<const CacheStore*>& stores, const std::vector<Room>& rooms,
                       const Model& model, uint32_t now, Outcome& outcome) {
  if (model.nodes > 1) outcome.duplicated_entries = duplicated_entries(stores, rooms);
  if (model.stale_window == 0) return;
  for (const CacheStore* store : stores)
    outcome.stale_bytes += stale_bytes(store->cache(), now, model.stale_window);
}

cache::Capacity size_in(const CacheStore::Spec& spec) {
  return spec.capacity;
}

cache::Capacity size_in(const NumberedLru::Spec& spec) {
  return spec.real.capacity;
}

}  // namespace

template <typename Store>
Simulation<Store>::Simulation(const Model& model, const typename Store::Spec& spec,
                              Observer* observer)
    : site_{.tally = {.observer = observer,
                      .warmup = model.warmup,
                      .counts_seconds = model.counts_seconds}},
      model_(model),
      size_(size_in(spec)),
      is_warm_(model.warmup == 0),
      by_node_(model.nodes) {
  assert(!Store::kIsForSimpleModels || model.is_simple());
  for (std::vector<Layer> layers = layers_of(model); !layers.empty(); layers.pop_back()) {
    first_ = &layers_.emplace_front(site_, layers.back(), spec, first_);
    for (uint32_t node = 0; node < model.nodes && !layers.back().is_in_front; ++node) {
      first_->for_each_store(node, [&](const Store& store, const Room& room) {
        stores_.push_back(&store);
        rooms_.push_back(room);
      });
    }
  }
  for (uint32_t node = 0; node < first_->layer().model.nodes; ++node)
    lookahead_.add_node(first_->main_store(node));
  timeline_.add({});
}

template <typename Store>
void Simulation<Store>::run(QueryBatch& batch) {
  QueryBatch* next = &batch;
  for (LayerNodes<Store>& layer : layers_) {
    back_queries_ = next->queries();
    layer.use(*std::exchange(next, next->behind()));
  }
  if (position_ == 0 && !batch.queries().empty()) begin(batch.queries().front().asked.exact);
  lookahead_.start(batch);
  for (const Query& query : batch.queries()) {
    lookahead_.reach(query);
    if (!Store::kIsForSimpleModels && has_metadata_) {
      for (const LayerNodes<Store>& layer : layers_) layer.look_ahead(query.place);
    }
    run(query);
    ++position_;
  }
}

template <typename Store>
void Simulation<Store>::begin(Micros first_lookup) {
  first_lookup_ = first_lookup;
  if (const auto& outage = model_.disruptions.outage) {
    site_.outage_from = first_lookup + outage->start;
    site_.outage_until = site_.outage_from + outage->length;
  }
  if (const auto& restart = model_.disruptions.restart) restart_at_ = first_lookup + *restart;
}

template <typename Store>
void Simulation<Store>::run(const Query& query) {
  const Micros now = query.asked.exact;
  assert(now >= now_.exact);
  if (query.asked.second != now_.second) advance_to(query.asked);
  if (!Store::kIsForSimpleModels && (site_.agenda.has_one_by(now) || restart_at_ <= now))
    run_until(now);
  count(query, first_->resolve(query));
}

// Before the first query of each second.
template <typename Store>
void Simulation<Store>::advance_to(const Instant& now) {
  now_ = now;
  if (!is_warm_ && now.second >= model_.warmup) {
    run_until(std::chrono::seconds(model_.warmup) - Micros(1));
    end_warmup();
  }
  run_until(now.exact);
  if (timeline_.wants(now.second)) timeline_.add(moment(now.second));
  for (LayerNodes<Store>& layer : layers_) {
    if (layer.is_sweep_due(now.second)) layer.sweep(now.second);
  }
}

template <typename Store>
void Simulation<Store>::run_until(Micros time) {
  if (restart_at_ <= time) {
    const Micros restart = std::exchange(restart_at_, Micros::max());
    wake_fetches_until(restart);
    for (LayerNodes<Store>& layer : layers_) layer.restart(Instant::at(restart));
  }
  wake_fetches_until(time);
}

template <typename Store>
void Simulation<Store>::wake_fetches_until(Micros time) {
  while (site_.agenda.has_one_by(time)) {
    const auto [due, ticket] = site_.agenda.take_next();
    if (Fetch* fetch = ticket.get()) fetch->owner->wake(*fetch, Instant::at(due));
  }
}

template <typename Store>
void Simulation<Store>::end_warmup() {
  is_warm_ = true;
  during_warmup_ = std::exchange(site_.tally.stats, {}).all;
  by_type_.clear();
  std::ranges::fill(by_node_, HitCount{});
  for (LayerNodes<Store>& layer : layers_) layer.forget_counts();
}

template <typename Store>
void Simulation<Store>::count(const Query& query, const Reply& reply) {
  Stats& stats = site_.tally.stats;
  const bool is_hit = reply.is_hit();
  stats.all.add(is_hit);
  if (Store::kIsForSimpleModels) {  // a sweep asks for no more
    if (reply.is_failure) count_rarer(query, reply);
    return;
  }
  const bool is_plain =
      reply.source == Reply::Source::kCache || reply.source == Reply::Source::kFetch;
  if (!is_plain | reply.is_failure | (reply.awaited != nullptr) | counts_more_)
    count_rarer(query, reply);
  if (query.observed.is_negative) stats.negative.add(is_hit);
  if (query.type >= by_type_.size()) by_type_.resize(size_t{query.type} + 1);
  by_type_[query.type].add(is_hit);
  by_node_[back_queries_[query.place].node].add(is_hit);
}

template <typename Store>
void Simulation<Store>::count_rarer(const Query& query, const Reply& reply) {
  if (count_listener_ && is_warm_) count_listener_(query, reply.is_hit());
  Tally& tally = site_.tally;
  tally.stats.stale_hits += reply.source == Reply::Source::kStaleCache ? 1 : 0;
  tally.stats.rebuilt += reply.source == Reply::Source::kRebuilt ? 1 : 0;
  tally.stats.joined += reply.source == Reply::Source::kJoinedFetch ? 1 : 0;
  if (tally.counts_seconds) {
    Second& second = tally.at(query.asked.second);
    ++second.lookups;
    second.answered_from_cache += reply.is_hit() && !reply.is_failure ? 1 : 0;
  }
  if (reply.awaited != nullptr) {
    reply.awaited->waiters.push_back({query.asked});
  } else {
    tally.count_reply(query.asked, {}, reply.is_failure);
  }
}

template <typename Store>
Moment Simulation<Store>::moment(uint32_t second) const {
  Moment moment{second, during_warmup_};
  moment.count += site_.tally.stats.all;
  for (const Store* store : stores_) {
    moment.entries += store->size();
    moment.allocated_bytes += store->allocated_bytes();
  }
  return moment;
}

template <typename Store>
Outcome Simulation<Store>::finish() {
  wake_fetches_until(Micros::max() - Micros(1));
  for (LayerNodes<Store>& layer : layers_) layer.trim();
  return so_far();
}

template <typename Store>
Outcome Simulation<Store>::so_far() const {
  const Moment end = moment(now_.second + 1);
  Outcome outcome{.first_lookup = first_lookup_,
                  .timeline = timeline_.ended_by(end),
                  .seconds = site_.tally.seconds,
                  .tiers = std::vector<TierOutcome>(model_.front ? 2 : 1)};
  for (const LayerNodes<Store>& layer : layers_)
    layer.add_to(layer.layer().is_in_front ? outcome.tiers.front() : outcome.tiers.back(), size_);
  add_back_tier(outcome);
  if (!is_warm_) return outcome;
  outcome.stats = site_.tally.stats;
  outcome.counted_seconds = end.second - model_.warmup;
  for (size_t type = 0; type < by_type_.size(); ++type) {
    if (by_type_[type].lookups != 0) outcome.by_type[static_cast<uint16_t>(type)] = by_type_[type];
  }
  assert(outcome.stats.joined <= outcome.stats.all.misses());
  assert(outcome.stats.stale_hits <= outcome.stats.all.hits);
  return outcome;
}

template <typename Store>
void Simulation<Store>::add_back_tier(Outcome& outcome) const {
  const TierOutcome& back = outcome.tiers.back();
  outcome.entries = back.entries;
  outcome.allocated_bytes = back.allocated_bytes;
  outcome.modelled = back.modelled;
  outcome.evictions = back.evictions;
  for (uint32_t number = 0; number < model_.nodes; ++number) {
    NodeOutcome& node = outcome.nodes.emplace_back(NodeOutcome{by_node_[number]});
    for (const LayerNodes<Store>& layer : layers_) {
      if (layer.layer().is_in_front) continue;
      layer.for_each_store(number, [&](const Store& store, const Room& /*room*/) {
        node.entries += store.size();
        node.allocated_bytes += store.allocated_bytes();
      });
    }
  }
  if constexpr (!Store::kIsForSimpleModels)
    add_cache_figures(stores_, rooms_, model_, now_.second, outcome);
}

template class Simulation<CacheStore>;
template class Simulation<NumberedLru>;

}  // namespace dnscachesim::replay
