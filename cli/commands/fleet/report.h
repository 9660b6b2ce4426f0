// What `fleet` reports: the data is in data.cpp, and its presentation in report.cpp.
#pragma once

#include "cli/commands/fleet/site_runner.h"
#include "cli/report/report.h"

namespace dnscachesim::cli {

/// What the user knows of the fleet, beside its traffic. A site's row may know better.
struct FleetTerms {
  uint64_t overhead = 0;  ///< of each node
  std::optional<double> occupancy;
  uint64_t server_memory = 768'000'000'000;
  std::optional<double> cost_per_gb;
};

/// The quick form: so many entries, at these bytes for each.
struct QuickFleet {
  uint64_t entries = 0;
  std::optional<uint64_t> instances;
  SideMemory from;
  SideMemory to;
};

void put_quick_data(Report& report, const QuickFleet& fleet, const FleetTerms& terms);
void put_fleet_data(Report& report, const std::vector<Site>& sites, const FleetTerms& terms);
/// For `--check`: each site's row and status.
void put_site_list(Report& report, const std::vector<Site>& sites);

/// Each presents the data that its counterpart above has put into the report.
void present_quick(Report& report);
void present_fleet(Report& report);
void present_site_list(Report& report);

}  // namespace dnscachesim::cli
