// The flags of every command that reads traffic, and the part of its report that describes it.
#pragma once

#include "cli/commands/common/session.h"
#include "cli/system/progress.h"
#include "replay/trace/traffic.h"

namespace dnscachesim::cli {

class InputFlags {
 public:
  /// Adds INPUT..., the live inputs and all of `declare_reading`.
  void declare(Options& options);
  /// Adds only the flags that say how to read, for a command that finds its inputs elsewhere.
  void declare_reading(Options& options);

  bool has_input() const { return !traffic_.inputs.empty() || traffic_.is_live(); }

  /// The options as given, set to stop at Ctrl-C. Throws `UsageError` if there is no input.
  /// Protects the inputs from the session's outputs, and records the flags under `settings`.
  replay::TrafficOptions resolve(Session& session) const;
  /// The same, without the inputs, for a caller of `declare_reading`.
  replay::TrafficOptions resolve_reading(Session& session) const;

 private:
  replay::TrafficOptions traffic_;
  std::vector<uint16_t> ports_;
  std::vector<std::pair<std::string, std::string>> columns_;
  std::optional<std::string> since_;
  std::optional<std::string> until_;
};

/// `replay::read_lookups`, showing progress unless `activity` is empty.
replay::TrafficSummary read_traffic(const replay::TrafficOptions& options,
                                    const std::string& activity,
                                    const std::function<void(replay::LookupBatch)>& consume);

/// Fills the report's `input`, and adds the traffic's warnings.
void report_input(const replay::TrafficSummary& summary, Report& report);

/// A few lines on the input, from a report that `report_input` has filled.
Facts input_facts(const Report& report);

}  // namespace dnscachesim::cli
