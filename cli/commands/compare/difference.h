// The metrics of two saved results, paired up and judged.
#pragma once

#include "cli/report/metrics.h"

namespace dnscachesim::cli {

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

struct Difference {
  /// (new - base) / |base|: infinite if only the base is 0, and not a number if a side is missing.
  double change() const;
  /// The change, signed so that more is worse.
  double worsening() const;
  /// Of the rank test, for a sampled metric with enough samples to ever pass it.
  std::optional<double> p_value() const;
  Verdict verdict() const;

  std::string path;     ///< keys, and names for list items: `layouts.packed.lookup_ns`
  std::string subject;  ///< the list items and groups on the path, in words; may be empty
  std::string label;
  const Metric* metric = nullptr;
  bool is_main = false;  ///< a figure of a whole section or list item, not of a part of one
  Reading base;
  Reading latest;
};

/// Throws, naming the files, unless both are whole results of one command on the same traffic.
void check_comparable(const Value& base, const std::string& base_name, const Value& latest,
                      const std::string& latest_name);

std::vector<Difference> find_differences(const Value& base, const Value& latest);

}  // namespace dnscachesim::cli
