#pragma once

#include <vector>

#include "replay/resolver/model/outcome.h"

namespace dnscachesim::replay {

/// Keeps moments at even intervals, which double as the run grows long.
class Timeline {
 public:
  bool wants(uint32_t second) const {
    return moments_.empty() || second / interval_ > moments_.back().second / interval_;
  }

  void add(const Moment& moment) {
    moments_.push_back(moment);
    while (moments_.size() > kMaxMoments) thin_out();
  }

  /// A last interval that `end` cuts short is too small for a rate, and joins the one before.
  std::vector<Moment> ended_by(const Moment& end) const {
    std::vector<Moment> moments = moments_;
    if (moments.size() > 2) {
      const uint64_t so_far = moments.back().count.lookups;
      const uint64_t before = moments[moments.size() - 2].count.lookups;
      if (2 * (end.count.lookups - so_far) < so_far - before) moments.pop_back();
    }
    moments.push_back(end);
    return moments;
  }

 private:
  static constexpr size_t kMaxMoments = 120;

  void thin_out() {
    interval_ *= 2;
    const auto share_interval = [&](const Moment& a, const Moment& b) {
      return a.second / interval_ == b.second / interval_;
    };
    moments_.erase(std::unique(moments_.begin(), moments_.end(), share_interval), moments_.end());
  }

  uint64_t interval_ = 1;  // seconds
  std::vector<Moment> moments_;
};

}  // namespace dnscachesim::replay
