// What to configure, and whether today's configuration will do.
#pragma once

#include "replay/studies/sizing/provisioner.h"

namespace dnscachesim::replay {

/// `swept` has its goal and growth. `today` is the run of `SizingOptions::today`, if there is one.
Provisions provide(Provisioner& provisioner, const SizingOptions& options,
                   const VariantResult& swept, std::optional<Provision> today);

}  // namespace dnscachesim::replay
