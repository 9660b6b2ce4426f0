// `--set NAME=VALUE`: a real resolver's own settings.
#pragma once

#include "cli/options/options.h"
#include "replay/resolver/profiles/profile.h"

namespace dnscachesim::cli {

Type<replay::ChosenProfile> resolver_type();

std::vector<std::string> setting_names(const replay::Profile& profile);
/// Null if the profile has none of that name.
const replay::Setting* find_setting(const replay::Profile& profile, std::string_view name);

/// Each of `assignments` is `NAME=VALUE`, and of two for one setting the later holds. Throws
/// `UsageError`, which names `flag`.
void apply_settings(std::string_view flag, const std::vector<std::string>& assignments,
                    const replay::Profile* profile, replay::Model& model);

}  // namespace dnscachesim::cli
