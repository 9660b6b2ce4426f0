#pragma once

#include "cli/report/json.h"
#include "cli/report/saved_result.h"

namespace dnscachesim::cli {

using Value = Json;

}  // namespace dnscachesim::cli
