// Zipf's law by rejection-inversion (Hörmann and Derflinger, 1996): no table, constant time.
#pragma once

#include "cache/base/split_mix.h"

namespace dnscachesim::replay {

/// Draws are the same on every platform: they use IEEE 754 arithmetic and no maths library.
class Zipf {
 public:
  static constexpr double kMaxSkew = 10;

  /// Rank r of `count` (at least 1) has weight 1 / (r + 1)^`skew`. Skew 0 is uniform.
  Zipf(uint64_t count, double skew);

  /// In [0, `count`); 0 is the most likely.
  uint64_t draw(SplitMix& random) const;

 private:
  double weight(double x) const;
  double integral(double x) const;  // of `weight`, from 1
  double inverse_integral(double area) const;

  double count_;
  double skew_;
  double low_area_;
  double high_area_;
  double always_accepted_;  // how far below a rank a point may fall and need no test
};

}  // namespace dnscachesim::replay
