// SplitMix64 (Steele, Lea and Flood, 2014): seeded numbers that are the same on every platform.
#pragma once

#include <cstdint>

namespace dnscachesim {

/// Scrambles `value`, one to one.
constexpr uint64_t mix_bits(uint64_t value) {
  value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
  value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
  return value ^ (value >> 31);
}

/// Maps evenly spread 32-bit values evenly to [0, `bound`), keeping their order.
constexpr uint64_t scale_to(uint32_t value, uint64_t bound) {
  return (value * bound) >> 32;
}

class SplitMix {
 public:
  explicit SplitMix(uint64_t seed) : state_(seed) {}

  uint64_t next() { return mix_bits(state_ += 0x9E3779B97F4A7C15); }
  /// In [0, `bound`), for a bound of at most 2^32.
  uint64_t below(uint64_t bound) { return scale_to(static_cast<uint32_t>(next() >> 32), bound); }
  /// In [0, 1).
  double unit() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  uint64_t state_;
};

}  // namespace dnscachesim
