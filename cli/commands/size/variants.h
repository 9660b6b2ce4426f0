// `size --vary`.
#pragma once

#include "cli/commands/common/model_flags.h"

namespace dnscachesim::cli {

/// The flags, with one value of each setting that is varied.
struct VariedFlags {
  /// Empty if nothing is varied. It leaves out the cache's size, since that makes no other curve.
  std::string label;
  ModelFlags flags;
};

/// Every combination. Each of `texts` is `SETTING=A,B,...`, and names a flag or one of the
/// resolver's own settings. `typed` has the options that were given beside them. Throws
/// `UsageError`.
std::vector<VariedFlags> variants_of(const ModelFlags& base, const Options& typed,
                                     std::span<const std::string> texts);

}  // namespace dnscachesim::cli
