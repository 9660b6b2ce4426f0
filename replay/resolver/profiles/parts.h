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
using Form = Setting::Form;
using Values = Setting::Values;
using Unit = cache::Capacity::Unit;
using cache::TtlLimits;
using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;
using Lines = std::vector<std::string>;

constexpr uint64_t kKib = 1024;
constexpr uint64_t kMib = 1024 * kKib;

/// Adds a copy of the last row, for a later release that is known from its source alone.
inline Profile& add_later(std::vector<Profile>& rows, std::string_view since) {
  Profile& row = rows.emplace_back(Profile(rows.back()));
  row.since = since;
  row.checked_version = {};
  return row;
}

inline Setting& setting_of(Profile& row, std::string_view name) {
  return *std::ranges::find(row.settings, name, &Setting::name);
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

inline cache::Capacity in_bytes(uint64_t bytes) {
  return {Unit::kWeight, std::min(bytes, cache::Capacity::kUnlimited)};
}

inline cache::Capacity in_entries(uint64_t entries) {
  return {Unit::kEntries, std::clamp<uint64_t>(entries, 1, cache::Capacity::kUnlimited)};
}

template <uint64_t kParts, uint64_t kOf>
uint64_t fraction(cache::Capacity size) {
  return size.limit / kOf * kParts + size.limit % kOf * kParts / kOf;
}

// What settings of several resolvers do. Seconds are at most `kLongestTtl`.

template <uint32_t TtlLimits::*kLimit>
void set_ttl(Model& model, Values to) {
  model.ttl.*kLimit = to[0];
}

inline void set_both_min_ttls(Model& model, Values to) {
  model.ttl.min = model.ttl.min_negative = to[0];
}

inline void set_both_max_ttls(Model& model, Values to) {
  model.ttl.max = to[0];
  model.ttl.max_negative = std::min(model.ttl.max_negative, model.ttl.max);
}

template <uint32_t kSeconds>
void serve_stale_for(Model& model, Values to) {
  model.stale_window = to[0] != 0 ? kSeconds : 0;
}

inline void set_stale_ttl(Model& model, Values to) {
  model.stale_ttl = to[0];
}

inline void set_minimisation(Model& model, Values to) {
  if (model.recursion) model.recursion->minimises = to[0] != 0;
}

inline void set_most_waiting(Model& model, Values to) {
  model.retries.most_waiting = std::min<uint64_t>(to[0], UINT32_MAX);
}

inline void set_threads(Model& model, Values to) {
  model.retries.threads = std::clamp<uint64_t>(to[0], 1, UINT32_MAX);
}

}  // namespace dnscachesim::replay::profile
