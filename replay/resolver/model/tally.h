// What all the resolvers of one site count together.
#pragma once

#include <algorithm>

#include "replay/resolver/model/observer.h"
#include "replay/resolver/model/stats.h"

namespace dnscachesim::replay {

/// Lookups count in the second in which they were asked.
struct Second {
  uint32_t second = 0;
  uint32_t lookups = 0;
  uint32_t answered_from_cache = 0;  ///< hits, but for cached failures
  uint32_t failed = 0;
  uint32_t upstream_queries = 0;
};

struct Tally {
  Stats stats;
  Observer* observer = nullptr;
  uint32_t warmup = 0;  ///< seconds
  bool counts_seconds = false;
  std::vector<Second> seconds;  ///< rising, with no empty ones

  Second& at(uint32_t second) {
    if (seconds.empty() || seconds.back().second < second) seconds.push_back({second});
    return *std::ranges::lower_bound(seconds, second, {}, &Second::second);
  }

  /// A client has its reply, or will get none.
  void count_reply(Instant asked, Micros wait, bool is_failure) {
    const bool has_failed = is_failure || wait > kClientPatience;
    if (has_failed && counts_seconds) ++at(asked.second).failed;
    if (asked.second < warmup) return;
    if (has_failed) {
      ++stats.failed;
    } else if (wait != Micros()) {
      stats.waits.add(static_cast<double>(wait.count()));
    }
  }

  void count_upstream_queries(uint32_t second, uint32_t queries) {
    stats.upstream_queries += queries;
    if (counts_seconds) at(second).upstream_queries += queries;
  }
};

}  // namespace dnscachesim::replay
