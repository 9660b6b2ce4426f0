// How memory is best shared out among a resolver's pools, and between two tiers.
#pragma once

#include "replay/studies/sizing/trials.h"

namespace dnscachesim::replay {

struct Tried {
  Trials::Trial trial;
  SizePoint point;
};

/// `least` is the smallest size for both pools that reaches the goal. Empty if the swept tier has
/// no pool that `is_sized_apart`, or it was stopped.
std::optional<Tried> split_pools(Trials& trials, const Tried& least, double goal);

/// Adds a quarter of the memory of both tiers to each in turn. Empty if it was stopped.
std::optional<TierTrial> try_larger_tiers(Trials& trials, const Tried& before);

}  // namespace dnscachesim::replay
