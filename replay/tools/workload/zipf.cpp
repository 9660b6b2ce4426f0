#include "replay/tools/workload/zipf.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace dnscachesim::replay {
namespace {

constexpr int kMantissaBits = 52;
constexpr int64_t kExponentBias = 1023;
constexpr double kLargestExponent = 700;  // of e, within the range of a double

// Closer to 1 than this, a skew counts as 1, where the integral is a logarithm.
constexpr double kHarmonicMargin = 1e-6;

// std::log and std::exp differ in their last bit between libraries. These two do not.
double portable_log(double x) {
  const auto bits = std::bit_cast<int64_t>(x);
  const int64_t exponent =
      (bits - std::bit_cast<int64_t>(std::numbers::sqrt2 / 2)) >> kMantissaBits;
  const auto mantissa = std::bit_cast<double>(bits - (exponent << kMantissaBits));
  const double z = (mantissa - 1) / (mantissa + 1);  // the logarithm is 2 artanh z
  double series = 0;
#pragma GCC unroll 10
  for (int odd = 19; odd > 0; odd -= 2) series = series * (z * z) + 1.0 / odd;
  return static_cast<double>(exponent) * std::numbers::ln2 + 2 * z * series;
}

double portable_exp(double x) {
  x = std::clamp(x, -kLargestExponent, kLargestExponent);
  const auto exponent = static_cast<int64_t>(x * std::numbers::log2e + (x < 0 ? -0.5 : 0.5));
  const double rest = x - static_cast<double>(exponent) * std::numbers::ln2;
  double series = 1;
#pragma GCC unroll 12
  for (int n = 12; n > 0; --n) series = 1 + series * (rest * (1.0 / n));
  return series * std::bit_cast<double>((exponent + kExponentBias) << kMantissaBits);
}

}  // namespace

Zipf::Zipf(uint64_t count, double skew)
    : count_(static_cast<double>(count)),
      skew_(std::abs(skew - 1) < kHarmonicMargin ? 1 : skew),
      low_area_(integral(1.5) - 1),
      high_area_(integral(count_ + 0.5)),
      always_accepted_(2 - inverse_integral(integral(2.5) - weight(2))) {}

uint64_t Zipf::draw(SplitMix& random) const {
  while (true) {
    const double area = high_area_ + random.unit() * (low_area_ - high_area_);
    const double x = inverse_integral(area);
    const auto nearest = static_cast<uint64_t>(std::clamp(x + 0.5, 1.0, count_));
    const auto rank = static_cast<double>(nearest);
    if (rank - x <= always_accepted_ || area >= integral(rank + 0.5) - weight(rank)) {
      return nearest - 1;
    }
  }
}

double Zipf::weight(double x) const {
  return portable_exp(-skew_ * portable_log(x));
}

double Zipf::integral(double x) const {
  if (skew_ == 1) return portable_log(x);
  return (portable_exp((1 - skew_) * portable_log(x)) - 1) / (1 - skew_);
}

double Zipf::inverse_integral(double area) const {
  if (skew_ == 1) return portable_exp(area);
  const double power = std::max(1 + area * (1 - skew_), std::numeric_limits<double>::min());
  return portable_exp(portable_log(power) / (1 - skew_));
}

}  // namespace dnscachesim::replay
