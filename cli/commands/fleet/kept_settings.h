// A site's settings, against those that a saved result has.
#pragma once

#include "cli/report/json_fwd.h"

namespace dnscachesim::cli {

/// Less those keys that 1.0 lacked and whose values do as 1.0 did.
Json without_idle_additions(const Json& settings);

/// What 1.0 recorded for the flags that give `settings` today, under a resolver. The profile's own
/// defaults may have changed since, and are taken from `kept` if that is of the same resolver.
Json as_in_first_release(const Json& settings, const Json& kept);

/// Such as `baseline to packed`, or `baseline with lru to packed with arc` if the policy changes.
std::string change_in(const Json& settings);

/// A change of policy is measured for its two sides, and no other result can be fitted to it or
/// made from it. Throws, naming `path`, if either is of one and the other is not of the same.
void require_like_change(const Json& ours, const Json& theirs, const std::string& path);

/// The keys, but for those of the two sides. One that 1.0 lacked has the value that 1.0 went by.
std::vector<std::string> differing_settings(const Json& ours, const Json& theirs);

}  // namespace dnscachesim::cli
