// `size --vary`.
#pragma once

#include "cli/commands/common/model_flags.h"
#include "replay/studies/sizing/sizing.h"

namespace dnscachesim::cli {

/// From `SETTING=A,B,...`, which names a what-if flag or one of the resolver's own settings.
/// `typed` has the options that were given beside it. Throws `UsageError`.
std::vector<replay::Variant> variants_of(const ModelFlags& base, const Options& typed,
                                         std::string_view text);

}  // namespace dnscachesim::cli
