// Sums up a simulation.
#include "replay/resolver/model/simulation.h"

namespace dnscachesim::replay {
namespace {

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

Holdings Simulation::holdings() const {
  Holdings holdings;
  for (const Node& node : nodes_) {
    holdings.entries += node.cache().size();
    holdings.allocated_bytes += node.cache().allocated_bytes();
  }
  return holdings;
}

Outcome Simulation::outcome() const {
  Outcome outcome = tally_.outcome(holdings());
  if (model_.nodes > 1) outcome.duplicated_entries = duplicated_entries(nodes_);

  for (size_t i = 0; i < nodes_.size(); ++i) {
    const cache::Cache& cache = nodes_[i].cache();
    NodeOutcome& node = outcome.nodes[i / model_.pools()];
    node.entries += cache.size();
    outcome.most_entries = std::max(outcome.most_entries, cache.size());
    node.allocated_bytes += cache.allocated_bytes();
    outcome.evictions += cache.evictions() + cache.refusals();
    outcome.peak_used = std::max(outcome.peak_used, cache.peak_used());
    outcome.modelled.setting += nodes_[i].modelled().setting;
    outcome.modelled.reported += nodes_[i].modelled().reported;
    outcome.modelled.resident += nodes_[i].modelled().resident;
    if (model_.stale_window > 0)
      outcome.stale_bytes += stale_bytes(cache, now(), model_.stale_window);
  }
  return outcome;
}

}  // namespace dnscachesim::replay
