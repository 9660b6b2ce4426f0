#pragma once

#include "cache/wire/name.h"

namespace dnscachesim::replay {

/// The suffix of `name` that was registered, by the Public Suffix List built into libpsl:
/// `example.co.uk` for `www.example.co.uk`. A public suffix gives itself. `name` is in lower case.
wire::Name registered_domain(wire::Name name);

}  // namespace dnscachesim::replay
