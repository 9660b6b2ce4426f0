// From the flags of `size` to the variants that it sweeps.
#pragma once

#include "cli/commands/size/variants.h"
#include "replay/studies/sizing/sizing.h"

namespace dnscachesim::cli {

/// What was asked of the back tier. Lists are empty unless they were given.
struct SweepFlags {
  std::vector<uint64_t> capacities;
  std::vector<uint64_t> memories;
  std::vector<std::string> policies;
  std::optional<std::string> layout;
};

struct Plan {
  replay::SizingOptions options;
  std::vector<ModelFlags> flags;  ///< of each variant; they own the profiles of configurations
};

/// Fills in the variants. Those with one label become one, which sweeps their sizes. Throws
/// `UsageError`.
Plan plan_for(const std::vector<VariedFlags>& varied, const SweepFlags& sweep, bool sweeps_front);

/// The configuration that `--config` gave, if its sizes can be judged. `first` is the plan's first
/// variant.
std::optional<replay::Model> configuration_to_judge(const ModelFlags& flags,
                                                    const replay::Variant& first);

}  // namespace dnscachesim::cli
