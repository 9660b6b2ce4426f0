#pragma once

#include "cli/commands/compare/gate.h"
#include "cli/report/report.h"

namespace dnscachesim::cli {

/// Fills `report` with the differences of two comparable results, and returns whether every gate
/// held. Throws if a gate has nothing to check.
bool report_comparison(const Value& base, const Value& latest, const std::vector<Gate>& gates,
                       Report& report);

}  // namespace dnscachesim::cli
