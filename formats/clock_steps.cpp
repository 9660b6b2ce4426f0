#include "formats/clock_steps.h"

namespace dnscachesim::formats {

namespace {

constexpr int64_t kMostOffsetNs = to_time_ns(kLastSecond / 16, 0);  // so that no time overflows

}  // namespace

// False if the first of the events is merely late.
bool ClockSteps::take_leap(std::span<const Event> events) {
  const int64_t leap_ns = events.front().time_ns - last_ns_;
  const auto undoes = [&](int64_t other_ns) {
    return leap_ns < 0 ? other_ns >= -leap_ns / 2 : other_ns <= -leap_ns / 2;
  };
  if (since_leap_ < kWitnesses && undoes(leap_ns_)) {
    offset_ns_ = offset_before_ns_;
    leap_ns_ = 0;
    return true;
  }
  for (size_t i = 1; leap_ns < 0 && i < std::min(events.size(), kWitnesses); ++i) {
    if (undoes(events[i].time_ns - events[i - 1].time_ns)) return false;
  }
  offset_before_ns_ = offset_ns_;
  if (leap_ns < 0 || leap_ns >= offset_ns_ / 2)
    offset_ns_ = std::clamp(offset_ns_ - leap_ns, int64_t{0}, kMostOffsetNs);
  leap_ns_ = leap_ns;
  since_leap_ = 0;
  return true;
}

void ClockSteps::report(ReadLog& log) const {
  if (leap_ns_ >= 0) return;
  log.warn("time_runs_backwards",
           "an input's clock steps back by " + std::to_string(-leap_ns_ / kNanosPerSecond) +
               " s, and the replay carries on from the step; if files were joined, give them "
               "separately, and if summer time ended there, give --timezone");
}

}  // namespace dnscachesim::formats
