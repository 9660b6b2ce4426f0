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

  const std::vector<Moment>& moments() const { return moments_; }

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
