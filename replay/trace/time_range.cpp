#include "replay/trace/time_range.h"

namespace dnscachesim::replay {
namespace {

// Frames come a little out of order, so reading ends only after many that are well past the end.
constexpr int64_t kSlackNs = 10 * formats::kNanosPerSecond;
constexpr uint64_t kConvincingRun = 1000;

void anchor(std::optional<TimeBound>& bound, int64_t start_ns) {
  if (!bound || !bound->from_start) return;
  bound = TimeBound{start_ns + std::min(bound->nanoseconds, INT64_MAX - start_ns)};
}

}  // namespace

bool TimeRange::apply(std::vector<formats::Event>& events, formats::SkipCounts& skipped) {
  if (events.empty() || (!since_ && !until_)) return true;
  anchor(since_, events.front().time_ns);
  anchor(until_, events.front().time_ns);
  const int64_t since = since_ ? since_->nanoseconds : INT64_MIN;
  const int64_t until = until_ ? until_->nanoseconds : INT64_MAX;

  size_t kept = 0;
  for (size_t i = 0; i < events.size() && run_past_end_ < kConvincingRun; ++i) {
    const int64_t time = events[i].time_ns;
    run_past_end_ = time - kSlackNs >= until ? run_past_end_ + 1 : 0;
    if (time >= since && time < until) {
      events[kept++] = events[i];
    } else {
      skipped.add(formats::Skip::kOutsideTimeRange);
    }
  }
  events.resize(kept);
  return run_past_end_ < kConvincingRun;
}

}  // namespace dnscachesim::replay
