#include "replay/resolver/profiles/profile.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace dnscachesim::replay {
namespace {

using Unit = cache::Capacity::Unit;

std::vector<unsigned> parse_version(std::string_view text) {
  std::vector<unsigned> parts;
  const char* end = text.data() + text.size();
  for (const char* at = text.data();; ++at) {
    const auto [rest, error] = std::from_chars(at, end, parts.emplace_back());
    if (error != std::errc() || (rest != end && *rest != '.')) {
      throw std::invalid_argument(fmt::format("'{}' is not a version such as 1.17", text));
    }
    if (rest == end) return parts;
    at = rest;
  }
}

// Whether both are releases of one series, such as 1.17 and 1.17.1.
bool same_series(std::vector<unsigned> a, std::vector<unsigned> b) {
  a.resize(2);
  b.resize(2);
  return a == b;
}

CacheSize::Need given_or(cache::Capacity limit, CacheSize::Need peak) {
  if (limit.is_unlimited()) return peak;
  if (limit.unit == Unit::kEntries) peak.entries = limit.limit;
  if (limit.unit == Unit::kWeight) peak.bytes = limit.limit;
  return peak;
}

}  // namespace

CacheSize CacheSize::of(const TierOutcome& tier, cache::Capacity size) {
  CacheSize needs;
  for (const PoolOutcome& pool : tier.pools) {
    const Need need = given_or(pool.capacity, {pool.peak_entries, pool.peak_setting_bytes});
    if (pool.kind == PoolKind::kMain) needs.main = need;
    if (pool.kind == PoolKind::kNegative) needs.negative = need;
    if (pool.kind == PoolKind::kRrsets) needs.rrsets = need;
    if (pool.kind == PoolKind::kPackets) needs.packets = need;
    if (pool.room.own || pool.room.share == nullptr) continue;
    needs.whole = {
        std::max(needs.whole.entries, pool.room.size_for({Unit::kEntries, need.entries})),
        std::max(needs.whole.bytes, pool.room.size_for({Unit::kWeight, need.bytes}))};
  }
  needs.whole = given_or(size, needs.whole);
  return needs;
}

std::vector<std::string> configuration_lines(const Profile& profile, const Model& /*model*/,
                                             const CacheSize& size) {
  return profile.configuration(size);
}

std::vector<std::string> profile_names() {
  std::vector<std::string> names;
  for (const Profile& row : profiles()) {
    if (names.empty() || names.back() != row.name) names.emplace_back(row.name);
  }
  return names;
}

ChosenProfile choose_profile(std::string_view name_and_version) {
  const size_t at = name_and_version.find('@');
  const std::string_view name = name_and_version.substr(0, at);
  const bool has_version = at != std::string_view::npos;
  const std::string_view version = has_version ? name_and_version.substr(at + 1) : "";

  const Profile* chosen = nullptr;
  for (const Profile& row : profiles()) {
    if (row.name != name) continue;
    if (chosen == nullptr ||
        (has_version ? parse_version(row.since) <= parse_version(version) : !row.is_development))
      chosen = &row;
  }
  if (chosen == nullptr) {
    throw std::invalid_argument(fmt::format("no resolver is called '{}'; choose from {}", name,
                                            fmt::join(profile_names(), ", ")));
  }
  const bool was_checked = !chosen->checked_version.empty();
  if (!has_version)
    return {chosen, std::string(was_checked ? chosen->checked_version : chosen->since),
            was_checked};
  const std::vector<unsigned> asked = parse_version(version);
  return {chosen, std::string(version),
          was_checked && same_series(asked, parse_version(chosen->checked_version))};
}

}  // namespace dnscachesim::replay
