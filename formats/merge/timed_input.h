// The events of one input, with wild timestamps and steps of the clock put right.
#pragma once

#include <deque>

#include "formats/clock_steps.h"

namespace dnscachesim::formats {

/// A time that leaps ahead is believed only if the events after it agree. Otherwise one bad
/// timestamp would expire the whole cache and then stop the clock.
class TimedInput {
 public:
  TimedInput(std::unique_ptr<Reader> reader, ReadLog& log)
      : reader_(std::move(reader)), log_(log) {}

  /// Replaces the contents of `batch` with at least one event. False at the end, and also while a
  /// live reader has nothing.
  bool next(Batch& batch);
  bool has_ended() const { return !reader_ && ahead_.empty(); }

 private:
  bool fetch(Batch& batch);
  std::vector<int64_t> times_after(const Batch& batch, size_t index);
  void check_first(Batch& batch);
  void check_leap(Batch& batch, size_t index, int64_t latest_ns);

  std::unique_ptr<Reader> reader_;  // null once it has ended
  ReadLog& log_;
  ClockSteps steps_{60 * kNanosPerSecond};
  std::deque<Batch> ahead_;
  int64_t latest_ns_ = -1;  // before the first event
};

}  // namespace dnscachesim::formats
