// The value of a resolver's setting, as its configuration or `--set` spells it.
#pragma once

#include "replay/resolver/profiles/setting.h"

namespace dnscachesim::cli {

/// These two throw `UsageError`.
bool parse_switch(std::string_view text);
replay::Setting::Values parse_values(const replay::Setting& setting, std::string_view text);

/// The values replace as many of the setting's earlier ones, and the rest stay.
void assign(replay::Assignments& assignments, const replay::Setting& setting,
            const replay::Setting::Values& values);

}  // namespace dnscachesim::cli
