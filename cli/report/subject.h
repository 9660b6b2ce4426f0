#pragma once

#include "cli/report/blocks.h"

namespace dnscachesim::cli {

/// What a result is about, for a reader who did not see the command: the input and its span, the
/// resolver, and each what-if.
Facts subject_of(const Json& data);

}  // namespace dnscachesim::cli
