#include "replay/studies/sizing/sampler.h"

#include <bit>
#include <cmath>

namespace dnscachesim::replay {

void DistinctCounter::add(uint64_t hash) {
  uint8_t& rank = ranks_[place_of(hash)];
  rank = std::max(rank, static_cast<uint8_t>(std::countr_zero(hash | uint64_t{1} << 40) + 1));
}

// Ertl's estimator (2017), which needs no switch between small and large counts.
double DistinctCounter::estimate() const {
  const auto registers = static_cast<double>(ranks_.size());
  double empty = 0;
  double sum = 0;
  for (const uint8_t rank : ranks_) {
    (rank == 0 ? empty : sum) += 1.0 / static_cast<double>(uint64_t{1} << rank);
  }
  if (empty == registers) return 0;
  double power = empty / registers;
  double sigma = power;
  for (int k = 0; power > 1e-30; ++k) {
    power *= power;
    sigma += std::ldexp(power, k);
  }
  return registers * registers / (2 * std::log(2.0)) / (sum + registers * sigma);
}

Sampler::Sampler(double share, uint32_t warmup)
    : threshold_(static_cast<uint64_t>(std::ldexp(share, 32))), warmup_(warmup) {}

bool Sampler::admits(cache::KeyHash key, uint32_t second) {
  lookups_ += second >= warmup_ ? 1 : 0;
  const uint32_t hash = cache::stable_half(key);
  all_keys_.add(mix_bits(hash));
  if (hash >= threshold_) return false;
  drawn_keys_[group_of(hash)].add(mix_bits(hash));
  return true;
}

void Sampler::close() {
  for (size_t group = 0; group < kGroups; ++group)
    keys_drawn_ += drawn_by_group_[group] = drawn_keys_[group].estimate();
  share_ = std::min(1.0, keys_drawn_ / all_keys_.estimate());
}

uint64_t Sampler::scaled_up(uint64_t count) const {
  return std::llround(static_cast<double>(count) / share_);
}

ModelledBytes Sampler::scaled_up(const ModelledBytes& bytes) const {
  return {scaled_up(bytes.setting), scaled_up(bytes.reported), scaled_up(bytes.resident)};
}

HitCount Sampler::scaled_up(const HitCount& count, uint64_t lookups) const {
  return {lookups, lookups - std::min(lookups, scaled_up(count.misses()))};
}

TierOutcome Sampler::scaled_up(TierOutcome tier, uint64_t lookups) const {
  tier.count = scaled_up(tier.count, lookups);
  for (uint64_t* count :
       {&tier.entries, &tier.allocated_bytes, &tier.evictions, &tier.most_entries, &tier.peak_used})
    *count = scaled_up(*count);
  tier.modelled = scaled_up(tier.modelled);
  for (PoolOutcome& pool : tier.pools) {
    for (uint64_t* count :
         {&pool.entries, &pool.evictions, &pool.peak_entries, &pool.peak_allocated_bytes,
          &pool.peak_setting_bytes, &pool.peak_resident_bytes})
      *count = scaled_up(*count);
    pool.capacity = pool.capacity.times(1 / share_);
    pool.modelled = scaled_up(pool.modelled);
  }
  return tier;
}

Outcome Sampler::scaled_up(const Outcome& sampled) const {
  Outcome whole{.counted_seconds = sampled.counted_seconds,
                .entries = scaled_up(sampled.entries),
                .allocated_bytes = scaled_up(sampled.allocated_bytes),
                .duplicated_entries = scaled_up(sampled.duplicated_entries),
                .stale_bytes = scaled_up(sampled.stale_bytes),
                .modelled = scaled_up(sampled.modelled),
                .evictions = scaled_up(sampled.evictions)};
  for (const TierOutcome& tier : sampled.tiers)
    whole.tiers.push_back(
        scaled_up(tier, whole.tiers.empty() ? lookups_ : scaled_up(tier.count.lookups)));
  Stats& stats = whole.stats;
  stats.add(sampled.stats, 1 / share_);
  stats.all = scaled_up(sampled.stats.all, lookups_);
  stats.joined = std::min(stats.joined, stats.all.misses());
  stats.failed = std::min(stats.failed, lookups_);
  stats.negative = {};
  for (const Moment& moment : sampled.timeline) {
    const uint64_t lookups = std::llround(share_of(lookups_, sampled.stats.all.lookups) *
                                          static_cast<double>(moment.count.lookups));
    whole.timeline.push_back({moment.second, scaled_up(moment.count, lookups),
                              scaled_up(moment.entries), scaled_up(moment.allocated_bytes)});
  }
  return whole;
}

double Sampler::error(const MissesByGroup& misses) const {
  // Wider than a 95% interval, since the groups share a cache and so err partly together.
  constexpr double kStandardErrors = 3;
  constexpr double kScaleError = 0.003;  // standard error of `share_`, from the counters' sizes
  double total = 0;
  for (const uint64_t count : misses) total += static_cast<double>(count);
  double squares = 0;
  for (size_t group = 0; group < kGroups; ++group) {
    const double expected = total * drawn_by_group_[group] / keys_drawn_;
    squares += std::pow(static_cast<double>(misses[group]) - expected, 2);
  }
  const double of_draw = squares * kGroups / (kGroups - 1) * (1 - share_);
  const double spread = std::sqrt(of_draw + std::pow(kScaleError * total, 2));
  return std::min(1.0, kStandardErrors * spread / share_ / static_cast<double>(lookups_));
}

}  // namespace dnscachesim::replay
