#include "replay/studies/sizing/provisioner.h"

#include <cmath>

#include "replay/resolver/profiles/configuration.h"

namespace dnscachesim::replay {
namespace {

using cache::Capacity;

constexpr int kMostTries = 6;
constexpr double kStep = 1.1;
constexpr double kMostFactor = 1e12;

CacheSize scaled(CacheSize size, double factor) {
  const auto scale = [&](CacheSize::Need& need) {
    for (uint64_t* amount : {&need.entries, &need.bytes})
      *amount = Capacity{.limit = *amount}.times(factor).limit;
  };
  for (CacheSize::Need* need : {&size.whole, &size.main, &size.negative, &size.rrsets})
    scale(*need);
  if (size.packets) scale(*size.packets);
  return size;
}

// What stands for the whole cache's size in a report.
Capacity size_of(const Model& tier) {
  return tier.size.value_or(tier.main_pool.own.value_or(Capacity()));
}

// The model has such a pool.
Capacity capacity_of(PoolKind kind, const Model& tier) {
  Room room = kind == PoolKind::kRrsets ? tier.rrset_pool : tier.main_pool;
  if (kind == PoolKind::kNegative) room = tier.negative_pool.value_or(room);
  if (kind == PoolKind::kDelegations) room = tier.delegation_pool.value_or(room);
  if (kind == PoolKind::kPackets && tier.packet_cache) room = tier.packet_cache->room;
  return room.given(size_of(tier));
}

// Of each entry or byte that its capacity counts.
double resident_bytes_per(Capacity::Unit unit, const PoolOutcome& pool) {
  return share_of(pool.peak_resident_bytes,
                  unit == Capacity::Unit::kEntries ? pool.peak_entries : pool.peak_setting_bytes);
}

}  // namespace

Provisioner::Provisioner(Trials& trials, const Variant& variant, const Tried& least,
                         const SizePoint& ceiling)
    : trials_(trials),
      profile_(*variant.profile),
      tier_(trials.options().sweeps_front ? *variant.model.front : variant.model),
      least_(least),
      costs_(trials.options().swept_tier(least.point).peak_resident_bytes() > 0 ? least.point
                                                                                : ceiling) {}

ProjectedProvision Provisioner::times(double factor) const {
  const CacheSize size =
      CacheSize::of(trials_.options().swept_tier(least_.point), least_.trial.size);
  Model tier = with_sizes_left_open(tier_, rounded_sizes(profile_, scaled(size, factor)));
  const uint64_t bytes = full_bytes(tier, costs_).value_or(UINT64_MAX);
  return {std::move(tier), bytes};
}

Model Provisioner::with_sizes_of(const Model& other) const {
  return with_sizes_left_open(tier_, sizes_of(profile_, other));
}

Model Provisioner::with_no_less_than(const Model& other, const Model& tier) const {
  Assignments sizes = sizes_of(profile_, tier);
  for (const auto& [setting, figure] : sizes_of(profile_, other))
    sizes[setting] = std::max(sizes[setting], figure);
  return with_sizes_left_open(tier_, sizes);
}

// Entries cost what those of `costs` did, and in a pool that it never used, what its dearest did.
std::optional<uint64_t> Provisioner::full_bytes(const Model& tier, const SizePoint& costs) const {
  const std::vector<PoolOutcome>& pools = trials_.options().swept_tier(costs).pools;
  auto bytes = static_cast<double>(profile_.idle_bytes);
  for (const PoolOutcome& pool : pools) {
    const Capacity capacity = capacity_of(pool.kind, tier);
    if (capacity.is_unlimited()) return std::nullopt;
    double each = resident_bytes_per(capacity.unit, pool);
    for (const PoolOutcome& other : pools) {
      if (pool.peak_entries == 0) each = std::max(each, resident_bytes_per(capacity.unit, other));
    }
    bytes += each * static_cast<double>(capacity.limit);
  }
  return static_cast<uint64_t>(std::min(bytes, 0x1p63));
}

std::optional<Provision> Provisioner::run(const Model& tier, Trials& by_its_rules) const {
  Trial trial =
      with_tier(least_.trial, trials_.options().sweeps_front, [&](Model& model) { model = tier; });
  trial.size = size_of(tier);
  std::optional<SizePoint> point = by_its_rules.run({trial}).front();
  if (!point) return std::nullopt;
  std::optional<uint64_t> bytes = full_bytes(tier, *point);
  // A cache that evicts only now and then overshoots its limit in between.
  if (bytes) bytes = std::max(*bytes, peak_bytes(*point));
  return Provision{tier, std::move(*point), bytes};
}

// More room seldom loses hits, but a pool that was sized by its peak now has a limit.
std::optional<Provision> Provisioner::least_reaching(double goal) {
  std::optional<Provision> provision;
  for (int tries = 0; tries < kMostTries; ++tries) {
    provision = run(times(std::pow(kStep, tries)).model);
    if (!provision || trials_.options().hit_rate_of(provision->point) >= goal) break;
  }
  return provision;
}

double Provisioner::largest_factor_within(uint64_t bytes, const SizePoint& costs) const {
  double fits = 1 / kMostFactor;
  for (double too_large = kMostFactor; too_large > 1.001 * fits;) {
    const double middle = std::sqrt(fits * too_large);
    (full_bytes(times(middle).model, costs).value_or(UINT64_MAX) <= bytes ? fits : too_large) =
        middle;
  }
  return fits;
}

// A cache of another size holds another mix of entries, so only its own run tells what it takes.
std::optional<Provision> Provisioner::largest_within(uint64_t process_bytes) {
  const uint64_t usable = usable_part_of(process_bytes);
  for (double factor = largest_factor_within(usable, costs_);;) {
    const ProjectedProvision sizes = times(factor);
    std::optional<Provision> provision = run(sizes.model);
    if (!provision || provision->full_bytes.value_or(UINT64_MAX) <= usable) return provision;
    if (sizes.full_bytes == times(0).full_bytes) return std::nullopt;
    factor = std::min(largest_factor_within(usable, provision->point),
                      largest_factor_within(sizes.full_bytes - 1, costs_));
  }
}

}  // namespace dnscachesim::replay
