// One metric in two results: how far it moved, and whether that is more than noise.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "replay/studies/comparison/signed_rank.h"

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

enum class Judgement : uint8_t {
  kSame,
  kBetter,
  kWorse,
  kChanged,  ///< in a metric that has no better direction
  kNoClearDifference,
  kTooFewSamples,
  kOnlyInBase,
  kOnlyInNew,
};

/// The fewest pairs of samples that give an interval.
constexpr uint32_t kFewestPairs = 8;

struct Comparison {
  /// (new - base) / |base|: infinite if only the base is 0, and not a number if a side is missing.
  /// For paired samples it is the middle of `estimate`.
  double change() const;
  /// The change, signed so that more is worse.
  double worsening() const;
  /// Of the rank test, for samples that are not paired and are enough to ever pass it.
  std::optional<double> p_value() const;
  /// The interval that the true change lies in, for a metric with enough samples.
  std::optional<Estimate> estimate() const;
  Judgement verdict() const;
  /// Whether all of the interval is past the limit. With no interval, the change alone decides.
  bool is_worse_by_more_than(double limit) const;
  /// Whether the limit lies inside the interval.
  bool is_undecided_at(double limit) const;

  Better better = Better::kNeither;
  Accuracy accuracy = Accuracy::kExact;
  Reading base;
  Reading latest;
  bool is_paired = false;  ///< the two sides' samples were taken in turn, one for one
};

}  // namespace dnscachesim::replay
