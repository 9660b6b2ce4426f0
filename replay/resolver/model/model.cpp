#include "replay/resolver/model/model.h"

namespace dnscachesim::replay {
namespace {

Model on_site_of(const Model& back, Model model) {
  model.pace = back.pace;
  model.fetch_time = back.fetch_time;
  model.disruptions = back.disruptions;
  model.assumed_ttl = back.assumed_ttl;
  model.warmup = back.warmup;
  model.tracks_freshness = back.tracks_freshness;
  return model;
}

// It passes every miss on, and keeps whatever failure comes back.
Model packet_cache_of(const Model& owner, const PacketCache& packets) {
  return on_site_of(owner, {.joins_fetches = false,
                            .key = {.dnssec_ok = true, .whole_packet = true, .ecs = owner.key.ecs},
                            .ttl = packets.ttl,
                            .prefetch = owner.prefetch,
                            .prefetches_negative = owner.prefetches_negative,
                            .sweep_interval = packets.sweep_interval,
                            .sweeping = Sweeping::kColdest,
                            .main_pool = packets.room,
                            .sizes = packets.sizes,
                            .size = owner.size,
                            .policy = "lru",
                            .retries = {.caches_failure = true},
                            .nodes = owner.nodes,
                            .routing = owner.routing,
                            .restarts = owner.restarts,
                            .seed = owner.seed});
}

void add_tier(Model model, bool is_in_front, std::vector<Layer>& layers) {
  if (const auto packets = std::exchange(model.packet_cache, std::nullopt))
    layers.push_back({packet_cache_of(model, *packets), is_in_front, true});
  model.front = nullptr;
  layers.push_back({std::move(model), is_in_front});
}

std::vector<cache::Capacity*> fixed_sizes(Model& model) {
  std::vector<cache::Capacity*> sizes;
  const auto add = [&](std::optional<cache::Capacity>& size) {
    if (size) sizes.push_back(&*size);
  };
  add(model.size);
  add(model.main_pool.own);
  add(model.rrset_pool.own);
  if (model.negative_pool) add(model.negative_pool->own);
  if (model.packet_cache) add(model.packet_cache->room.own);
  return sizes;
}

}  // namespace

bool fixes_a_size(Model model) {
  return !fixed_sizes(model).empty();
}

Model with_sizes_times(Model model, double factor) {
  for (cache::Capacity* size : fixed_sizes(model)) *size = size->times(factor);
  return model;
}

std::vector<Layer> layers_of(const Model& model) {
  std::vector<Layer> layers;
  if (model.front) {
    Model front = on_site_of(model, *model.front);
    front.recursion.reset();
    front.seed = model.seed + 1;  // so that random routing differs between the tiers
    add_tier(front, true, layers);
  }
  add_tier(model, false, layers);
  return layers;
}

uint64_t pools_in(const Model& model) {
  uint64_t pools = 0;
  for (const Layer& layer : layers_of(model)) {
    const Model& each = layer.model;
    pools +=
        uint64_t{each.nodes} * (1 + (each.negative_pool ? 1 : 0) + (each.delegation_pool ? 1 : 0));
  }
  return pools;
}

}  // namespace dnscachesim::replay
