// What real resolvers would spend on a set of answers, by their size models.
#pragma once

#include <optional>

#include "replay/resolver/profiles/profile.h"
#include "replay/studies/layouts/answer_set.h"

namespace dnscachesim::replay {

/// In bytes for each answer, however many entries the resolver makes of it.
struct ResolverFootprint {
  const Profile* profile = nullptr;
  std::optional<double> reported;  ///< by the resolver's own accounting, if it keeps one
  double resident = 0;
};

/// A large set is sampled evenly. `answers` must not be empty.
ResolverFootprint modelled_footprint(const Profile& profile, AnswerSet& answers);
/// One for each profile that was checked against the real program.
std::vector<ResolverFootprint> modelled_footprints(AnswerSet& answers);

}  // namespace dnscachesim::replay
