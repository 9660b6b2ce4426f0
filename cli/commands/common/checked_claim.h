// How far a run's resolvers were checked against the real programs.
#pragma once

#include "cli/commands/common/model_flags.h"

namespace dnscachesim::cli {

/// What the run has that was not checked, beside the version of its resolver, which it must have.
/// The policies are those in the report's `settings`.
std::vector<std::string> unchecked_set_up(const ModelFlags& flags, const Json& settings);

/// From the report's `resolver`.
Note checked_note(const replay::ChosenProfile& chosen, const Json& resolver);

}  // namespace dnscachesim::cli
