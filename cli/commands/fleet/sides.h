// The two sides of a change, `--from` and `--to`.
#pragma once

#include <map>

#include "cli/commands/fleet/site_result.h"

namespace dnscachesim::cli {

enum class Side : uint8_t { kFrom, kTo };

/// Bytes, a layout's name or a saved result. Of a result with several layouts, `kFrom` takes the
/// first and `kTo` the last. Throws `UsageError` if `text` is none of the three.
replay::Footprint parse_footprint(const std::string& text, Side side);

/// Measures a layout on the standard mix when it is first asked for.
class StandardMixCosts {
 public:
  explicit StandardMixCosts(cache::Cache::MakePolicy policy) : policy_(std::move(policy)) {}

  const replay::Memory& per_entry(const cache::LayoutInfo& layout);

 private:
  cache::Cache::MakePolicy policy_;
  std::map<const cache::LayoutInfo*, replay::Memory> measured_;
};

/// Fits a saved result to these sides. A layout that it lacks is estimated from one that it has,
/// with a warning. Its grown cache is dropped unless the sides are its own.
SiteResult with_sides(SiteResult saved, const replay::Footprint& from, const replay::Footprint& to,
                      StandardMixCosts& mix);

}  // namespace dnscachesim::cli
