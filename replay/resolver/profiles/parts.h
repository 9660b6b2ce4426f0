// What the profiles are written with. docs/resolvers.md explains their rules.
//
// Their size models are of Debian 12's builds for x86-64. Unless a comment gives another source,
// the figures are what tests/validate/calibrate.py prints.
#pragma once

#include <algorithm>
#include <cmath>

#include "replay/resolver/profiles/profile.h"

namespace dnscachesim::replay::profile {

using Cd = cache::KeyRule::Cd;
using Ecs = cache::EcsRule::Mode;
using Form = Setting::Form;
using Effect = Setting::Effect;
using Size = Setting::Size;
using Values = Setting::Values;
using Unit = cache::Capacity::Unit;
using cache::TtlLimits;
using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;

constexpr uint64_t kKib = 1024;
constexpr uint64_t kMib = 1024 * kKib;

/// Adds a copy of the last row, for a later release that is known from its source alone.
inline Profile& add_later(std::vector<Profile>& rows, std::string_view since) {
  Profile& row = rows.emplace_back(Profile(rows.back()));
  row.since = since;
  row.checked_version = {};
  row.checked = {};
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

/// Shards split a capacity equally, and the remainder is lost. This figure leaves enough.
inline uint64_t round_for_shards(uint64_t entries, uint64_t shards) {
  return round_count((entries + shards - 1) / shards * shards);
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

/// The value of a size setting, if there is a size in that setting's unit.
inline Values limit_in(Unit unit, const std::optional<cache::Capacity>& size) {
  if (!size || size->unit != unit || size->is_unlimited()) return {};
  return {size->limit};
}

inline uint64_t prefetch_percent(const Model& model) {
  return model.prefetch.is_on() ? std::max(1L, std::lround(100 * model.prefetch.share)) : 0;
}

// What settings of several resolvers do. Seconds are at most `kLongestTtl`.

constexpr Effect kBytesOfCache{
    [](Model& model, const Values& to) { model.size = in_bytes(std::max<uint64_t>(1, to[0])); },
    [](const Model& model) { return limit_in(Unit::kWeight, model.size); }};

/// The resolver refuses a value above `kMost`, or lowers it.
template <uint32_t TtlLimits::*kLimit, uint32_t kMost = kLongestTtl>
constexpr Effect kTtl{
    [](Model& model, const Values& to) { model.ttl.*kLimit = std::min<uint64_t>(to[0], kMost); },
    [](const Model& model) { return Values{std::min(model.ttl.*kLimit, kMost)}; }};

constexpr Effect kBothMinTtls{
    [](Model& model, const Values& to) { model.ttl.min = model.ttl.min_negative = to[0]; },
    [](const Model& model) { return Values{std::min(model.ttl.min, model.ttl.max)}; }};

/// These two are for a resolver whose maximum holds for denials too, and are listed in this order.
constexpr Effect kBothMaxTtls{[](Model& model, const Values& to) {
                                model.ttl.max = to[0];
                                model.ttl.max_negative =
                                    std::min(model.ttl.max_negative, model.ttl.max);
                              },
                              kTtl<&TtlLimits::max>.read};
constexpr Effect kMaxNegativeTtl{[](Model& model, const Values& to) {
                                   model.ttl.max_negative =
                                       std::min<uint64_t>(to[0], model.ttl.max);
                                 },
                                 kTtl<&TtlLimits::max_negative>.read};

template <uint32_t kSeconds>
constexpr Effect kServeStaleFor{
    [](Model& model, const Values& to) { model.stale_window = to[0] != 0 ? kSeconds : 0; },
    [](const Model& model) { return Values{model.stale_window != 0}; }};

constexpr std::string_view kStaleOnlyOnFailure =
    "it serves stale only when a fetch fails or is slow, and so has fewer hits than the model, "
    "which does so at once";

constexpr Effect kStaleTtl{[](Model& model, const Values& to) { model.stale_ttl = to[0]; },
                           [](const Model& model) { return Values{model.stale_ttl}; }};

template <bool RecursionRules::*kRule>
constexpr Effect kInRecursion{[](Model& model, const Values& to) {
                                if (model.recursion) (*model.recursion).*kRule = to[0] != 0;
                              },
                              [](const Model& model) {
                                return model.recursion ? Values{(*model.recursion).*kRule}
                                                       : Values();
                              }};
constexpr Effect kMinimisation = kInRecursion<&RecursionRules::minimises>;

constexpr Effect kMostWaiting{
    [](Model& model, const Values& to) {
      model.retries.most_waiting = std::min<uint64_t>(to[0], UINT32_MAX);
    },
    [](const Model& model) { return Values{model.retries.most_waiting}; }};

constexpr Effect kThreads{[](Model& model, const Values& to) {
                            model.retries.threads = std::clamp<uint64_t>(to[0], 1, UINT32_MAX);
                          },
                          [](const Model& model) { return Values{model.retries.threads}; }};

}  // namespace dnscachesim::replay::profile
