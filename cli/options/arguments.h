#pragma once

#include <span>

#include "cli/options/options.h"

namespace dnscachesim::cli {

/// Applies the words that follow a command's name to its options. Throws `UsageError`.
void apply_arguments(std::span<const std::string> arguments, Options& options);

}  // namespace dnscachesim::cli
