// What may be claimed of a run's likeness to the real program.
#pragma once

#include "replay/resolver/profiles/profile.h"

namespace dnscachesim::replay {

/// Of the resolver of that name; empty if none was checked.
std::string_view checked_version_of(std::string_view name);

/// What one tier has that its profile was not checked with, such as `forwarding`. The version, the
/// policy and the other tier are not looked at.
std::vector<std::string> unchecked_parts(const Profile& profile, const Model& model);

}  // namespace dnscachesim::replay
