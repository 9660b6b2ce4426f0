// What several parts of `size`'s report say of its data.
#pragma once

#include "cli/report/blocks.h"

namespace dnscachesim::cli {

bool sweeps_front(const Json& data);
/// The key of the rate that the goal is for.
const char* goal_rate(const Json& data);
/// The key of a point's upstream load.
const char* upstream_rate(const Json& data);

/// A curve's policy and variant.
std::string name_of(const Json& curve);
/// Such as `1 d of such traffic`.
std::string horizon_text(const Json& data);

Listing listing_of(std::string title, const Json& lines);
/// The `sizes` of a configuration, and what they come to.
Facts provision_facts(std::string title, const Json& provision, const Json& data);

}  // namespace dnscachesim::cli
