// Keeps the messages between `--since` and `--until`.
#pragma once

#include "replay/trace/lookup/traffic_options.h"

namespace dnscachesim::replay {

class TimeRange {
 public:
  explicit TimeRange(const TrafficOptions& options)
      : since_(options.since), until_(options.until) {}

  /// Removes the events outside the range. False once the stream has left it for good.
  bool apply(std::vector<formats::Event>& events, formats::SkipCounts& skipped);

 private:
  std::optional<TimeBound> since_;
  std::optional<TimeBound> until_;
  uint64_t run_past_end_ = 0;
};

}  // namespace dnscachesim::replay
