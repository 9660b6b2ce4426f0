// `--stats`: the real resolver's own counters, beside the simulation's.
#pragma once

#include "cli/commands/common/model_flags.h"
#include "cli/setup/counters/counters.h"

namespace dnscachesim::cli {

class StatsFlag {
 public:
  void declare(Options& options);

  /// Call it after `ModelFlags::load_config` and before the run. Throws if the file has no
  /// counters, or those of a resolver that is not simulated.
  void load(const ModelFlags& flags);

  /// If the flag was given: adds `stats`, a table, and a warning if the hit rates are far apart.
  /// The report has its `input` already, and `outcome` is that of `model`.
  void compare(Report& report, const replay::Outcome& outcome, const replay::Model& model) const;

 private:
  std::optional<std::string> path_;
  std::optional<Counters> counters_;
  std::optional<replay::ChosenProfile> resolver_;  // of the tier that they count
  bool is_of_front_ = false;
};

}  // namespace dnscachesim::cli
