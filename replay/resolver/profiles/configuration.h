// From a model to a resolver's settings, and back.
#pragma once

#include "replay/resolver/profiles/profile.h"

namespace dnscachesim::replay {

Model with_settings(Model model, const Assignments& assignments);

/// The size settings that `model` fixes, without their further values.
Assignments sizes_of(const Profile& profile, const Model& model);
/// A round figure for each of the profile's sizes. None gets smaller as `size` grows.
Assignments rounded_sizes(const Profile& profile, const CacheSize& size);
/// `model` with those of the sizes that it does not fix already.
Model with_sizes_left_open(const Model& model, Assignments sizes);

/// What to paste for the resolver to be `model`: its sizes, each setting that is not the default or
/// not as it is configured, and a comment for each way in which the resolver will still differ.
Lines configuration_lines(const Profile& profile, const Model& model);
/// Those of them that a resolver which is `from` needs, to be `to`.
Lines lines_to_change(const Profile& profile, const Model& from, const Model& to);

/// Where `model`, the first in each, has a rule that no setting gives.
std::vector<RuleDifference> rules_beyond_settings(const Profile& profile, const Model& model);

}  // namespace dnscachesim::replay
