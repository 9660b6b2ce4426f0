// The metrics of two saved results, paired up.
#pragma once

#include "cli/report/metrics.h"

namespace dnscachesim::cli {

using replay::Verdict;

struct Difference : replay::Comparison {
  std::string path;     ///< keys, and names for list items: `layouts.packed.lookup_ns`
  std::string subject;  ///< the list items and groups on the path, in words; may be empty
  std::string label;
  const Metric* metric = nullptr;
  bool is_main = false;  ///< a figure of a whole section or list item, not of a part of one
};

/// Throws, naming the files, unless both are whole results of one command on the same traffic.
void check_comparable(const Value& base, const std::string& base_name, const Value& latest,
                      const std::string& latest_name);

std::vector<Difference> find_differences(const Value& base, const Value& latest);

}  // namespace dnscachesim::cli
