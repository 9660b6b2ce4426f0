// `--fail-above METRIC=N%`.
#pragma once

#include "cli/commands/compare/difference.h"

namespace dnscachesim::cli {

struct Gate {
  /// Throws `UsageError` unless the metric is known and has a better direction.
  static Gate parse(std::string_view text);

  /// A metric's key covers its main figures. The end of a path covers whatever ends so.
  bool covers(const Difference& difference) const;

  std::string metric;
  double limit = 0;
};

}  // namespace dnscachesim::cli
