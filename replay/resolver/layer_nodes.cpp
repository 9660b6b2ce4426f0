#include "replay/resolver/layer_nodes.h"

namespace dnscachesim::replay {

template <typename Store>
LayerNodes<Store>::LayerNodes(Site& site, Layer layer, const typename Store::Spec& spec,
                              LayerNodes* next)
    : site_(site),
      layer_(std::move(layer)),
      internet_(layer_.model),
      assumed_(layer_.model, spec.sized_in()),
      next_sweep_(layer_.model.sweep_interval != 0 ? layer_.model.sweep_interval : UINT64_MAX) {
  const Behind behind = next != nullptr ? next->as_behind() : Behind();
  for (uint32_t node = 0; node < layer_.model.nodes; ++node) {
    nodes_.push_back(std::make_unique<Resolver<Store>>(site, layer_.model, spec, node, internet_,
                                                       assumed_, behind));
    if constexpr (!Store::kIsForSimpleModels) lookahead_.add_node(nodes_.back()->cache());
  }
}

template <typename Store>
Behind LayerNodes<Store>::as_behind() {
  if constexpr (Store::kIsForSimpleModels) {
    return {};
  } else {
    return {[this](const Query& in_front, Backing& backing) {
              Query query = queries_[in_front.place];
              query.is_refresh = in_front.is_refresh;
              backing = {&nodes_[query.node]->cache(), query.key};
              return resolve(query);
            },
            [this](const Query& in_front) {
              const Query& query = queries_[in_front.place];
              return nodes_[query.node]->explain(query);
            }};
  }
}

template <typename Store>
void LayerNodes<Store>::sweep(uint32_t second) {
  const Model& model = layer_.model;
  const uint32_t last_due = second - second % model.sweep_interval;
  next_sweep_ = uint64_t{last_due} + model.sweep_interval;
  [[maybe_unused]] const uint32_t expired_by = last_due - std::min(last_due, model.stale_window);
  if constexpr (!Store::kIsForSimpleModels) {
    for (const auto& node : nodes_) {
      node->cache().pools().for_each([&](auto& pool, auto... /*unused*/) {
        if (model.sweeping != Sweeping::kAll) {
          pool.store().prune(expired_by);
        } else if (expired_by > 0) {
          pool.store().remove_expired(expired_by);
        }
      });
    }
  }
}

template <typename Store>
void LayerNodes<Store>::trim() {
  if constexpr (!Store::kIsForSimpleModels) {
    for (const auto& node : nodes_)
      node->cache().pools().for_each([](auto& pool, auto... /*unused*/) { pool.store().trim(); });
  }
}

template <typename Store>
void LayerNodes<Store>::restart(Instant now) {
  if constexpr (!Store::kIsForSimpleModels) {
    if (!layer_.model.restarts) return;
    for (const auto& node : nodes_) node->restart(now);
  }
}

template <typename Store>
void LayerNodes<Store>::add_to(TierOutcome& tier, cache::Capacity size) const {
  size = layer_.model.size.value_or(size);
  const size_t first_pool = tier.pools.size();
  if (first_pool == 0) tier.count.lookups = count_.lookups;
  tier.count.hits += count_.hits;
  for (const auto& node : nodes_) {
    size_t place = first_pool;
    node->cache().pools().for_each([&](const Pool<Store>& pool, PoolKind kind, const Room& room) {
      if (place == tier.pools.size())
        tier.pools.push_back(
            {layer_.holds_packets ? PoolKind::kPackets : kind, room, room.given(size)});
      pool.add_to(tier.pools[place++]);
      if (kind == PoolKind::kRrsets) return;
      tier.entries += pool.store().size();
      tier.allocated_bytes += pool.store().allocated_bytes();
      if constexpr (!Store::kIsForSimpleModels) {
        if (room.own) return;
        tier.peak_used =
            std::max(tier.peak_used, room.size_for({size.unit, pool.store().cache().peak_used()}));
        tier.most_entries = std::max(tier.most_entries, pool.store().size());
      }
    });
  }
  for (const PoolOutcome& pool : std::span(tier.pools).subspan(first_pool)) {
    tier.evictions += pool.evictions;
    tier.modelled.add(pool.modelled);
  }
}

template <typename Store>
void LayerNodes<Store>::correct_ttls(const Query& query) {
  Pools<Store>& pools = nodes_[query.node]->cache().pools();
  for (const AnswerPart& part : internet_.answer_to(query).parts) {
    if (part.role == Role::kNeeded) pools.for_part(part).end_if_outliving(part, query.asked.second);
  }
}

// The real cache had the proofs all along. Only a query with DO was shown them.
template <typename Store>
void LayerNodes<Store>::add_proofs(const Query& query) {
  Pools<Store>& pools = nodes_[query.node]->cache().pools();
  for (const AnswerPart& part : internet_.answer_to(query).parts) {
    if (part.role == Role::kNeeded && part.has_dnssec && part.lifetime != 0)
      pools.for_part(part).add_proofs(part, query.asked.second);
  }
}

template <typename Store>
void LayerNodes<Store>::judge_freshness(const Query& query, Served served) {
  if (!served.is_whole || served.is_assumed) return;
  Stats& stats = site_.tally.stats;
  stats.hits_past_ttl += served.is_past_ttl ? 1 : 0;
  uint32_t digest = 0;
  for (const AnswerPart& part : internet_.answer_to(query).parts) {
    if (part.role != Role::kNeeded) continue;
    if (part.lifetime == 0 || part.is_failure) return;
    digest += part.digest;
  }
  stats.hits_changed += digest != served.digest ? 1 : 0;
}

template class LayerNodes<CacheStore>;
template class LayerNodes<NumberedLru>;

}  // namespace dnscachesim::replay
