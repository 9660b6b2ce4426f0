#pragma once

#include "cache/base/split_mix.h"
#include "replay/resolver/model/model.h"
#include "replay/trace/lookup/lookup.h"

namespace dnscachesim::replay {

/// Chooses the node of a site that a lookup goes to.
class Router {
 public:
  explicit Router(const Model& model)
      : nodes_(model.nodes), routing_(model.routing), numbers_(model.seed) {}

  uint32_t node_for(const Lookup& lookup) { return nodes_ == 1 ? 0 : choose(lookup); }

 private:
  uint32_t choose(const Lookup& lookup);

  uint32_t nodes_;
  Routing routing_;
  SplitMix numbers_;
};

/// Jump consistent hashing (Lamping and Veach, 2014): one more node moves only the keys it takes.
uint32_t consistent_node(uint64_t hash, uint32_t nodes);

}  // namespace dnscachesim::replay
