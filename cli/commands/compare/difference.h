// The metrics of two results, paired up.
#pragma once

#include "cli/report/json.h"
#include "cli/report/metrics.h"

namespace dnscachesim::cli {

using replay::Judgement;

struct Difference : replay::Comparison {
  std::string path;     ///< keys, and names for list items: `layouts.packed.lookup_ns`
  std::string subject;  ///< the list items and groups on the path, in words; may be empty
  std::string label;
  const Metric* metric = nullptr;
  bool is_main = false;  ///< a figure of a whole section or list item, not of a part of one
};

struct Pairing {
  Json base;
  Json latest;
  std::vector<Difference> differences;
  std::optional<uint32_t> rounds;  ///< if the builds took turns; the results are then the first
};

/// Throws, naming the two, unless both are whole results of one command on the same traffic.
Pairing pair_results(Json base, const std::string& base_name, Json latest,
                     const std::string& latest_name);

}  // namespace dnscachesim::cli
