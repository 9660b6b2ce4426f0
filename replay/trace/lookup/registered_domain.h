#pragma once

#include "cache/wire/name.h"

namespace dnscachesim::replay {

/// The suffix of `name` that was registered, by the Public Suffix List built into libpsl:
/// `example.co.uk` for `www.example.co.uk`. A public suffix gives itself. `name` is in lower case.
wire::Name registered_domain(wire::Name name);

/// Whether the list's ICANN section has a rule for `name`, as for `com` and `co.uk` but not for
/// `github.io` or `corp`. `name` is in lower case.
bool is_icann_suffix(wire::Name name);

}  // namespace dnscachesim::replay
