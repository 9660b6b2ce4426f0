// Why a simulated hit rate is far from the real one.
#pragma once

#include "cli/report/json_fwd.h"
#include "cli/setup/counters/counters.h"
#include "replay/resolver/profiles/profile.h"

namespace dnscachesim::cli {

/// One tier, as it really counted and as it was simulated.
struct Comparison {
  const Counters& real;
  replay::HitCount simulated;
  const replay::Outcome& outcome;
  const replay::TierOutcome& tier;
  const replay::Model& model;
  const std::optional<replay::ChosenProfile>& resolver;  ///< empty for the generic model

  /// Simulated less real.
  double gap() const { return simulated.rate() - real.hit_rate(); }
};

/// Those that the figures and the report's `data` point to; at least one.
std::vector<std::string> likely_causes(const Comparison& both, const Json& data);

}  // namespace dnscachesim::cli
