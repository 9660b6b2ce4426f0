#pragma once

#include "cli/report/report.h"

namespace dnscachesim::cli {

/// The data has a `verdict`.
void add_verdict(Report& report);

}  // namespace dnscachesim::cli
