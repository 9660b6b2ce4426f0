#pragma once

#include <span>
#include <string>

#include "cli/base/errors.h"

namespace dnscachesim::cli {

/// Runs the command line that follows the program's name. Failures are printed, not thrown.
ExitCode run_program(std::span<const std::string> arguments);

}  // namespace dnscachesim::cli
