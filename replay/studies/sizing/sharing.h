// How memory is best shared out among a resolver's pools, and between two tiers.
#pragma once

#include "replay/studies/sizing/trials.h"

namespace dnscachesim::replay {

struct Tried {
  Trial trial;
  SizePoint point;
};

template <typename Change>
Trial with_tier(Trial trial, bool is_front, Change change) {
  if (!is_front) {
    change(trial.model);
    return trial;
  }
  Model front = *trial.model.front;
  change(front);
  trial.model.front = std::make_shared<Model>(std::move(front));
  return trial;
}

/// `least` is the smallest size for both pools that reaches the goal. Empty if the swept tier has
/// no pool that `is_sized_apart`, or it was stopped.
std::optional<Tried> split_pools(Trials& trials, const Tried& least, double goal);

/// Adds a quarter of the memory of both tiers to each in turn. Empty if it was stopped.
std::optional<TierTrial> try_larger_tiers(Trials& trials, const Tried& before);

}  // namespace dnscachesim::replay
