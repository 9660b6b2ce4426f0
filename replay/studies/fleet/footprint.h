// What entries cost in memory, and how that is known.
#pragma once

#include <optional>
#include <string>

#include "cache/cache.h"
#include "replay/resolver/profiles/profile.h"

namespace dnscachesim::replay {

/// In bytes, of one entry or of many.
struct Memory {
  double allocated = 0;
  std::optional<double> resident;  ///< empty if nobody measured it

  Memory times(double factor) const {
    return {allocated * factor, resident ? std::optional(*resident * factor) : std::nullopt};
  }
};

Memory memory_in(const cache::MemoryUsage& usage);

/// One side of a change: a policy, with a layout that is to be measured, a real resolver that is
/// modelled, or bytes that the user has stated.
struct Footprint {
  std::string name;
  const cache::LayoutInfo* layout = nullptr;
  Memory per_entry;  ///< if there is no layout
  const cache::PolicyInfo* policy = &cache::policy_named("lru");
  /// Then `per_entry` is for an answer of the standard mix, until a site's traffic tells better.
  const Profile* resolver = nullptr;

  /// `measured`, `modelled` or `stated`.
  std::string basis() const {
    if (layout != nullptr) return "measured";
    return resolver != nullptr ? "modelled" : "stated";
  }
};

constexpr uint64_t kStandardMixEntries = 250'000;

/// Per entry, in a full cache of `kStandardMixEntries` entries of the standard mix.
Memory measure_on_standard_mix(const cache::LayoutInfo& layout,
                               const cache::Cache::MakePolicy& policy);

/// The profile has a size model.
Footprint resolver_footprint(const Profile& profile);

}  // namespace dnscachesim::replay
