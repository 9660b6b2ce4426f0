#pragma once

#include "replay/model/exchange.h"

namespace dnscachesim::replay {

/// Chooses the node of a site that a lookup goes to.
class Router {
 public:
  explicit Router(const Model& model)
      : nodes_(model.nodes), routing_(model.routing), numbers_(model.seed) {}

  uint32_t node_for(const Exchange& exchange) { return nodes_ == 1 ? 0 : choose(exchange); }

 private:
  uint32_t choose(const Exchange& exchange);

  uint32_t nodes_;
  Routing routing_;
  SplitMix numbers_;
};

/// Jump consistent hashing (Lamping and Veach, 2014): one more node moves only the keys it takes.
uint32_t consistent_node(uint64_t hash, uint32_t nodes);

}  // namespace dnscachesim::replay
