// Capture time that never runs backwards.
#pragma once

#include <algorithm>

#include "replay/trace/lookup/lookup.h"

namespace dnscachesim::replay {

class Clock {
 public:
  struct Gap {
    int64_t from_ns = 0;
    int64_t length_ns = 0;
  };

  /// Lookups that are further behind the clock than `slack` are counted as late.
  explicit Clock(std::chrono::seconds slack = std::chrono::minutes(1)) : slack_(slack) {}

  /// Takes the time of each lookup, and gives that since the start of the first one's second.
  Micros advance(int64_t time_ns) {
    if (!started_) start(time_ns);
    const int64_t step = time_ns - now_ns_;
    if (step > longest_gap_.length_ns) longest_gap_ = {now_ns_, step};
    if (std::chrono::nanoseconds(-step) > slack_) ++late_;
    now_ns_ = std::max(now_ns_, time_ns);
    return std::min(Micros(static_cast<uint64_t>(now_ns_ - origin_ns_) / 1000), kLastTime);
  }

  int64_t start_ns() const { return start_ns_; }
  int64_t span_ns() const { return now_ns_ - start_ns_; }
  Gap longest_gap() const { return longest_gap_; }
  uint64_t late() const { return late_; }
  std::chrono::seconds slack() const { return slack_; }

 private:
  void start(int64_t time_ns) {
    started_ = true;
    start_ns_ = now_ns_ = time_ns;
    origin_ns_ = time_ns - time_ns % formats::kNanosPerSecond;
  }

  std::chrono::seconds slack_;
  bool started_ = false;
  int64_t start_ns_ = 0;
  int64_t origin_ns_ = 0;
  int64_t now_ns_ = 0;
  Gap longest_gap_;
  uint64_t late_ = 0;
};

}  // namespace dnscachesim::replay
