#include "replay/resolver/capture/router.h"

#include "replay/trace/lookup/registered_domain.h"

namespace dnscachesim::replay {

uint32_t consistent_node(uint64_t hash, uint32_t nodes) {
  SplitMix numbers(hash);
  uint32_t node = 0;
  for (;;) {
    const double next_move = (node + 1) / (1 - numbers.unit());
    if (next_move >= nodes) return node;
    node = static_cast<uint32_t>(next_move);
  }
}

uint32_t Router::choose(const Lookup& lookup) {
  if (routing_ == Routing::kRandom) return static_cast<uint32_t>(numbers_.below(nodes_));
  Bytes subject = lookup.question.name().bytes();
  if (routing_ == Routing::kClient) subject = lookup.event.client.bytes();
  if (routing_ == Routing::kDomain) subject = registered_domain(lookup.question.name()).bytes();
  return consistent_node(cache::stable_hash(subject), nodes_);
}

}  // namespace dnscachesim::replay
