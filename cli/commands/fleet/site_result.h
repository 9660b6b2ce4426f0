// One instance's figures as JSON. Users keep these files, so keys are only ever added.
#pragma once

#include "cli/report/json_fwd.h"
#include "replay/studies/fleet/site_result.h"

namespace dnscachesim::cli {

using replay::SideMemory;
using replay::SiteResult;

/// `settings` are all that the figures depend on, beside the traffic.
Json site_document(const std::string& site, const Json& settings, const std::string& fingerprint,
                   const replay::SiteOptions& options, const replay::SiteMeasurement& measured);

bool is_site_document(const Json& data);

/// From a site's document, or from a result of `replay`, whose layout is `to` and whose `--against`
/// layout, if any, is `from`. Throws, naming `path`, for anything else.
SiteResult read_site_result(const Json& data, const std::string& path);

/// Where the site's document lies in a folder of results, whatever characters its name has.
std::string result_file_name(std::string_view site);

/// A whole number if JSON can hold it as one.
Json rounded(double amount);
Json side_data(const SideMemory& side);
Json service_data(const replay::Service& service);
/// Adds its limit and its steps to the data of its service.
Json policy_change_data(const replay::PolicyChange& change, Json service);

}  // namespace dnscachesim::cli
