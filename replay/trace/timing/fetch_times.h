// How long each lookup would wait if it missed, from the waits that the capture shows.
#pragma once

#include "cache/memory/pages.h"
#include "replay/trace/lookup/lookup.h"
#include "replay/trace/lookup/traffic_summary.h"

namespace dnscachesim::replay {

/// A lookup that the real cache missed has its own wait. One that it answered at once has the time
/// of the last fetch for its question, or else under its registered domain, or else of any. Memory
/// is fixed, so a question may be forgotten.
class FetchTimes {
 public:
  /// A response that comes sooner came from the cache, unless a log says otherwise.
  static constexpr uint32_t kLeastFetchMicros = 1000;

  /// Takes each lookup in the order of the responses, and gives it its fetch time.
  void take(Lookup& lookup);

  const TimingCounts& counts() const { return counts_; }

 private:
  static constexpr size_t kSlots = size_t{1} << 18;

  struct LastFetch {
    uint32_t subject;  // a hash that is the same in every run
    uint32_t micros;   // 0: an empty slot
    int64_t ended_ns;
    uint32_t expiry;
  };

  bool is_slow_hit(const Lookup& lookup) const;
  void learn(const Lookup& lookup);
  uint32_t estimate(const Lookup& lookup) const;

  cache::PageArray<LastFetch> by_question_{kSlots};
  cache::PageArray<LastFetch> by_domain_{kSlots};
  uint32_t latest_micros_ = 0;
  TimingCounts counts_;
};

}  // namespace dnscachesim::replay
