#include "replay/resolver/profiles/cache_size.h"

namespace dnscachesim::replay {
namespace {

using Unit = cache::Capacity::Unit;

CacheSize::Need given_or(cache::Capacity limit, CacheSize::Need peak) {
  if (limit.is_unlimited()) return peak;
  if (limit.unit == Unit::kEntries) peak.entries = limit.limit;
  if (limit.unit == Unit::kWeight) peak.bytes = limit.limit;
  return peak;
}

uint64_t round_in(uint64_t unit, uint64_t bytes) {
  return round_count((bytes + unit - 1) / unit) * unit;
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

uint64_t round_count(uint64_t count) {
  uint64_t step = 1;
  while (count / step >= 100) step *= 10;
  return (count + step - 1) / step * step;
}

uint64_t round_bytes(uint64_t bytes) {
  for (const uint64_t unit : {1 << 30, 1 << 20}) {
    if (round_in(unit, bytes) <= bytes + bytes / 10) return round_in(unit, bytes);
  }
  return round_in(1 << 10, bytes);
}

}  // namespace dnscachesim::replay
