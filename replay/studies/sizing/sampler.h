// Sampling by key, after SHARDS (Waldspurger and others, FAST 2015): a share of the keys runs
// through that share of the capacity.
//
// Whether a few hot keys fall in the sample changes its lookups greatly and its misses hardly at
// all. So only misses are scaled up, and they are taken from the true number of lookups. The scale
// is the share of distinct keys that was really drawn, not the share that was asked for.
#pragma once

#include <array>
#include <vector>

#include "cache/base/preload.h"
#include "cache/base/split_mix.h"
#include "cache/key.h"
#include "replay/resolver/model/outcome.h"

namespace dnscachesim::replay {

/// HyperLogLog (Flajolet and others, 2007).
class DistinctCounter {
 public:
  explicit DistinctCounter(int index_bits = 14)
      : index_bits_(index_bits), ranks_(size_t{1} << index_bits) {}

  void preload(uint64_t hash) const { preload_line(&ranks_[place_of(hash)]); }
  void add(uint64_t hash);
  double estimate() const;

 private:
  size_t place_of(uint64_t hash) const { return hash >> (64 - index_bits_); }

  int index_bits_;
  std::vector<uint8_t> ranks_;
};

class Sampler {
 public:
  /// The sample is split into groups, whose disagreement gives the error.
  static constexpr size_t kGroups = 16;
  using MissesByGroup = std::array<uint64_t, kGroups>;
  static size_t group_of(cache::KeyHash hash) { return cache::stable_half(hash) % kGroups; }

  Sampler(double share, uint32_t warmup);

  void preload(cache::KeyHash key) const { all_keys_.preload(mix_bits(cache::stable_half(key))); }
  /// Must see every lookup.
  bool admits(cache::KeyHash key, uint32_t second);
  /// Call it after the last lookup, and before the rest.
  void close();

  /// A sample's cache behaves like the whole one only from about so many keys.
  static constexpr double kLeastKeys = 5000;
  bool has_enough_keys() const { return keys_drawn_ >= kLeastKeys; }
  double keys_drawn() const { return keys_drawn_; }
  double share() const { return share_; }
  uint64_t scaled_up(uint64_t count) const;
  /// Keeps the totals, the timeline's memory and the entries; drops what a sample cannot say.
  Outcome scaled_up(const Outcome& sampled) const;
  /// How far the hit rate may be off by chance.
  double error(const MissesByGroup& misses) const;

 private:
  ModelledBytes scaled_up(const ModelledBytes& bytes) const;
  HitCount scaled_up(const HitCount& count, uint64_t lookups) const;
  TierOutcome scaled_up(TierOutcome tier, uint64_t lookups) const;

  uint64_t threshold_;
  uint32_t warmup_;
  uint64_t lookups_ = 0;  // after the warm-up
  DistinctCounter all_keys_{18};
  std::array<DistinctCounter, kGroups> drawn_keys_;
  std::array<double, kGroups> drawn_by_group_{};
  double keys_drawn_ = 0;
  double share_ = 1;
};

}  // namespace dnscachesim::replay
