// A recording host's clock may be set back. Time then carries on from the step.
#pragma once

#include <span>

#include "formats/reader.h"

namespace dnscachesim::formats {

/// A leap back is a step unless the events around undo it, as they do after one that is merely late
/// or early. A later leap forward makes up for the steps so far.
class ClockSteps {
 public:
  /// Smaller leaps are left as they are.
  explicit ClockSteps(int64_t least_ns) : least_ns_(least_ns) {}

  /// Takes the events of one input in order, and moves those that follow a step.
  void carry_on(std::span<Event> events, ReadLog& log) {
    for (; !events.empty(); events = events.subspan(1)) {
      Event& event = events.front();
      if (std::abs(event.time_ns - last_ns_) < least_ns_ || take_leap(events))
        last_ns_ = event.time_ns;
      event.time_ns += offset_ns_;
      if (++since_leap_ == kWitnesses) report(log);
    }
  }
  /// At the end of the input, where fewer witnesses must do.
  void finish(ReadLog& log) const {
    if (since_leap_ >= kWitnesses / 4) report(log);
  }

 private:
  static constexpr size_t kWitnesses = 16;

  bool take_leap(std::span<const Event> events);
  void report(ReadLog& log) const;

  int64_t least_ns_;
  int64_t last_ns_ = 0;  // as it was recorded
  int64_t offset_ns_ = 0;
  // Of the last leap, which is in doubt until there are enough witnesses
  int64_t leap_ns_ = 0;
  int64_t offset_before_ns_ = 0;
  uint64_t since_leap_ = 0;
};

}  // namespace dnscachesim::formats
