#pragma once

#include <chrono>
#include <mutex>
#include <optional>

#include "cli/system/terminal.h"

namespace dnscachesim::cli {

/// A line on standard error, if that is a terminal, that shows a long run's rate and time left.
/// It is erased when the object ends.
class Progress {
 public:
  /// Such as `"Replaying"` and `"lookups"`.
  Progress(std::string activity, std::string noun);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// `fraction` is the share of the work that is done, if known. Cheap enough to call for every
  /// batch, from any thread.
  void update(uint64_t done, std::optional<double> fraction = std::nullopt);

 private:
  using Clock = std::chrono::steady_clock;

  std::string activity_;
  std::string noun_;
  Terminal terminal_;
  Clock::time_point start_;
  std::mutex mutex_;  // guards what follows
  Clock::time_point next_draw_;
  bool drawn_ = false;
};

}  // namespace dnscachesim::cli
