// `--report-every`, and what else sets a watch apart from a run over a recording.
#pragma once

#include <set>

#include "cli/commands/common/session.h"
#include "replay/trace/lookup/traffic_options.h"

namespace dnscachesim::cli {

class Watch {
 public:
  void declare(Options& options);

  /// Whether the run is a watch: one with `--listen` or `--report-every`. If so, this readies the
  /// session and `traffic` for it. Throws `UsageError`.
  bool begin(Session& session, replay::TrafficOptions& traffic) const;

  /// Rewrites the exports, if that was asked for, and prints the warnings that cannot wait.
  void publish(Session& session, const Report& so_far);

 private:
  std::optional<double> report_seconds_;
  std::set<std::string> codes_told_;
};

/// For a report in which nothing has been counted.
constexpr const char* kNoLookupsText = "No lookup has been counted yet.";

}  // namespace dnscachesim::cli
