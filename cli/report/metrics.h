// Each metric is defined once, in metrics.cpp. Reports and `compare` read that table.
#pragma once

#include <span>

#include "cli/report/unit.h"
#include "replay/studies/comparison/comparison.h"

namespace dnscachesim::cli {

using replay::Accuracy;
using replay::Better;

struct Metric {
  std::string_view key;  ///< a JSON key, or the end of a path: `savings.bytes_per_entry`
  std::string_view label;
  Unit unit = Unit::kNone;
  Better better = Better::kNeither;      ///< `compare` shows and gates those that have one
  Accuracy accuracy = Accuracy::kExact;  ///< samples are listed under `<key>_samples`
};

std::span<const Metric> metrics();

/// The row whose key is the longest end of `path`. Failing that, the row of the enclosing object,
/// so that `miss_causes.expired` is a `miss_causes`. Null if there is neither.
const Metric* find_metric(std::string_view path);

/// A path with no row is labelled by its last key, and has no unit.
std::string label_of(std::string_view path);
Unit unit_of(std::string_view path);

}  // namespace dnscachesim::cli
