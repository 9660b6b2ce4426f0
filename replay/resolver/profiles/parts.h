// What the profiles are written with. docs/resolvers.md explains their rules.
//
// Their size models are of Debian 12's builds for x86-64. Unless a comment gives another source,
// the figures are what tests/validate/calibrate.py prints.
#pragma once

#include <algorithm>

#include "replay/resolver/profiles/profile.h"

namespace dnscachesim::replay::profile {

using Cd = cache::KeyRule::Cd;
using Ecs = cache::EcsRule::Mode;
using Lines = std::vector<std::string>;

constexpr uint64_t kKib = 1024;
constexpr uint64_t kMib = 1024 * kKib;

/// A later release, known from its source alone.
inline Profile later(Profile row, std::string_view since, void (*change)(Profile&)) {
  row.since = since;
  row.checked_version = {};
  change(row);
  return row;
}

/// For a resolver that starts to evict when `share` of its size setting is in use.
constexpr SizeModel filling_only(double share, const SizeModel& model) {
  const auto scaled = [&](const SizeModel::PerRecords& cost) -> SizeModel::PerRecords {
    return {cost.rrset / share, cost.record / share, cost.signature / share,
            cost.data_byte / share};
  };
  return {model.fixed / share,     model.name_byte / share,   model.asked / share,
          model.wire_byte / share, model.denial_byte / share, scaled(model.all),
          scaled(model.own),       model.negative / share};
}

/// At least one.
constexpr uint64_t units_for(uint64_t amount, uint64_t unit) {
  return std::max<uint64_t>(1, (amount + unit - 1) / unit);
}

/// Shards split the capacity equally, and the remainder is lost.
constexpr uint64_t whole_shards(uint64_t entries, uint64_t shards) {
  return units_for(entries, shards) * shards;
}

inline std::string with_suffix(uint64_t bytes) {
  return bytes < 32 * kMib ? std::to_string(units_for(bytes, kKib)) + 'k'
                           : std::to_string(units_for(bytes, kMib)) + 'm';
}

}  // namespace dnscachesim::replay::profile
