// Sums up a simulation.
#include "replay/model/simulation.h"

namespace dnscachesim::replay {
namespace {

// A last interval that the end of the run cut short is too small for a rate, and joins the one
// before.
void close_timeline(std::vector<Moment>& timeline, const Moment& end) {
  if (timeline.size() > 2) {
    const uint64_t so_far = timeline.back().count.lookups;
    const uint64_t before = timeline[timeline.size() - 2].count.lookups;
    if (2 * (end.count.lookups - so_far) < so_far - before) timeline.pop_back();
  }
  timeline.push_back(end);
}

uint64_t duplicated_entries(const std::deque<Node>& nodes) {
  cache::HashTable<bool> seen;
  uint64_t duplicates = 0;
  for (const Node& node : nodes) {
    node.cache().for_each([&](cache::Handle entry) {
      cache::KeyBuffer scratch;
      duplicates += std::exchange(seen[node.cache().key(entry, scratch).hash()], true) ? 1 : 0;
    });
  }
  return duplicates;
}

uint64_t stale_bytes(const cache::Cache& cache, uint32_t now, uint32_t window) {
  uint64_t bytes = 0;
  cache.for_each([&](cache::Handle entry) {
    const uint32_t expiry = cache.header(entry).expiry;
    if (now >= expiry && now - expiry < window) bytes += cache.allocated_bytes(entry);
  });
  return bytes;
}

}  // namespace

Outcome Simulation::outcome() const {
  Outcome outcome{.timeline = timeline_.moments(), .nodes = std::vector<NodeOutcome>(model_.nodes)};
  close_timeline(outcome.timeline, moment(now_ + 1));
  outcome.entries = outcome.timeline.back().entries;
  outcome.allocated_bytes = outcome.timeline.back().allocated_bytes;
  if (is_warm_) {
    outcome.counts = counts_;
    outcome.counted_seconds = now_ + 1 - model_.warmup;
    for (size_t type = 0; type < by_type_.size(); ++type) {
      if (by_type_[type].lookups != 0)
        outcome.by_type[static_cast<uint16_t>(type)] = by_type_[type];
    }
  }
  if (model_.nodes > 1) outcome.duplicated_entries = duplicated_entries(nodes_);

  for (size_t i = 0; i < nodes_.size(); ++i) {
    const cache::Cache& cache = nodes_[i].cache();
    NodeOutcome& node = outcome.nodes[i / model_.pools()];
    node.count.lookups += by_cache_[i].lookups;
    node.count.hits += by_cache_[i].hits;
    node.entries += cache.size();
    outcome.most_entries = std::max(outcome.most_entries, cache.size());
    node.allocated_bytes += cache.allocated_bytes();
    outcome.evictions += cache.evictions() + cache.refusals();
    outcome.peak_used = std::max(outcome.peak_used, cache.peak_used());
    outcome.modelled.setting += nodes_[i].modelled().setting;
    outcome.modelled.reported += nodes_[i].modelled().reported;
    outcome.modelled.resident += nodes_[i].modelled().resident;
    if (model_.stale_window > 0)
      outcome.stale_bytes += stale_bytes(cache, now_, model_.stale_window);
  }
  return outcome;
}

}  // namespace dnscachesim::replay
