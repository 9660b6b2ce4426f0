#include "cli/commands/common/watch.h"

#include <fmt/format.h>

namespace dnscachesim::cli {
namespace {

// In seconds
constexpr double kShortestInterval = 0.1;
constexpr double kLongestInterval = 30 * 86400;
constexpr double kWarningInterval = 60;  // where there are no exports to rewrite

// The others wait for the last report, since a young watch has many that time puts right.
constexpr std::string_view kUrgentCodes[] = {"unbounded_memory", "dropped_frames",
                                             "dropped_packets",  "damaged_input",
                                             "history_full",     "time_runs_backwards"};

double parse_interval(std::string_view text) {
  const double seconds = parse_seconds(text);
  if (seconds < kShortestInterval || seconds > kLongestInterval)
    throw UsageError(fmt::format("'{}' is not between 100ms and 30d", text));
  return seconds;
}

}  // namespace

void Watch::declare(Options& options) {
  options.add("--report-every", report_seconds_, Type<double>{{"DURATION"}, parse_interval},
              "Rewrite the exports this often, while --listen or --interface goes on");
}

bool Watch::begin(Session& session, replay::TrafficOptions& traffic) const {
  if (report_seconds_) {
    if (!traffic.is_live()) throw UsageError("--report-every needs --listen or --interface");
    if (!session.has_exports_to_rewrite())
      throw UsageError("--report-every needs a file to rewrite; give --export");
    session.report()["settings"]["report_every"] = report_seconds_;
  } else if (traffic.socket.path.empty()) {
    return false;
  }
  traffic.interim.interval = std::chrono::round<std::chrono::microseconds>(
      std::chrono::duration<double>(report_seconds_.value_or(kWarningInterval)));
  if (!traffic.limit && !traffic.duration_seconds && !traffic.until) session.await_signal();
  return true;
}

void Watch::publish(Session& session, const Report& so_far) {
  if (report_seconds_) session.rewrite_exports(so_far);
  for (const Json& warning : value_at(so_far.data(), "warnings")) {
    const std::string& code = text_at(warning, "code");
    if (std::ranges::count(kUrgentCodes, code) > 0 && codes_told_.insert(code).second)
      print_diagnostic("warning", Style::kYellow, text_at(warning, "message"));
  }
}

}  // namespace dnscachesim::cli
