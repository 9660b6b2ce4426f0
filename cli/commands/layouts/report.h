#pragma once

#include "cli/report/report.h"
#include "replay/studies/layouts/layout_study.h"
#include "replay/studies/layouts/resolver_footprint.h"

namespace dnscachesim::cli {

/// Fills `layouts` in the report's data. Each layout's change is from the one before it.
void record_layouts(const std::vector<replay::LayoutFigures>& layouts,
                    std::optional<uint64_t> fleet_entries, Report& report);

void record_resolvers(const std::vector<replay::ResolverFootprint>& footprints, Report& report);

/// Adds the blocks that present the report's `layouts`, which has a row, and its `resolvers`.
void present_layouts(Report& report);

}  // namespace dnscachesim::cli
