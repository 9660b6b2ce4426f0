// `--set NAME=VALUE`: a real resolver's own settings.
#pragma once

#include "cli/options/options.h"
#include "replay/resolver/profiles/configuration.h"

namespace dnscachesim::cli {

Type<replay::ChosenProfile> resolver_type();

std::vector<std::string> setting_names(const replay::Profile& profile);

/// Each of `texts` is `NAME=VALUE`, and of two for one setting the later holds. Throws
/// `UsageError`, which names `flag`.
replay::Assignments parse_settings(std::string_view flag, const std::vector<std::string>& texts,
                                   const replay::Profile* profile);

}  // namespace dnscachesim::cli
