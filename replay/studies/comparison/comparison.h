// One metric in two results: how far it moved, and whether that is more than noise.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace dnscachesim::replay {

enum class Better : uint8_t { kNeither, kLower, kHigher };

enum class Accuracy : uint8_t {
  kExact,    ///< the same on every run
  kSampled,  ///< measured, perhaps several times
};

struct Reading {
  std::optional<double> value;  ///< none if this result lacks the metric
  std::vector<double> samples;
};

enum class Verdict : uint8_t {
  kSame,
  kBetter,
  kWorse,
  kChanged,  ///< in a metric that has no better direction
  kNoClearDifference,
  kTooFewSamples,
  kOnlyInBase,
  kOnlyInNew,
};

struct Comparison {
  /// (new - base) / |base|: infinite if only the base is 0, and not a number if a side is missing.
  double change() const;
  /// The change, signed so that more is worse.
  double worsening() const;
  /// Of the rank test, for a sampled metric with enough samples to ever pass it.
  std::optional<double> p_value() const;
  Verdict verdict() const;
  /// Noise does not pass a limit. With too few samples to tell noise, the limit alone decides.
  bool is_worse_by_more_than(double limit) const;

  Better better = Better::kNeither;
  Accuracy accuracy = Accuracy::kExact;
  Reading base;
  Reading latest;
};

}  // namespace dnscachesim::replay
