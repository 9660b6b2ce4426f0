#include "replay/trace/timing/query_order.h"

namespace dnscachesim::replay {
namespace {

// A lookup that is asked this long before its response still fails, as do those answered with it.
constexpr Micros kHorizon = kClientPatience + std::chrono::milliseconds(100);
constexpr int64_t kHorizonNs = std::chrono::nanoseconds(kHorizon).count();
constexpr uint64_t kMostBytesHeld = uint64_t{256} << 20;
constexpr uint64_t kBytesOfEmptyBatch = uint64_t{128} << 10;  // about

// A slow fetch that is started late must still end when it did.
void shorten_fetch(Lookup& lookup, int64_t asked_ns) {
  const Micros fetch(lookup.fetch_micros);
  if (fetch <= kHorizon) return;
  const Micros late((asked_ns - lookup.event.query_time_ns()) / 1000);
  lookup.fetch_micros = std::max(fetch - late, kHorizon).count();
}

}  // namespace

void QueryOrder::add(LookupBatch batch) {
  HeldBatch& held = batches_.emplace_back(HeldBatch{.bytes = kBytesOfEmptyBatch});
  for (const Lookup& lookup : batch) {
    newest_ns_ = std::max(newest_ns_, lookup.event.time_ns);
    const Waiting waiting{
        std::max({lookup.event.query_time_ns(), newest_ns_ - kHorizonNs, int64_t{0}}), added_++,
        &lookup};
    if (in_order_.empty() || waiting > in_order_.back()) {
      in_order_.push_back(waiting);
    } else {
      overtaken_.push(waiting);
    }
    held.last_asked_ns = std::max(held.last_asked_ns, waiting.asked_ns);
    held.bytes += lookup.event.message.bytes().size();
  }
  bytes_held_ += held.bytes;
}

bool QueryOrder::can_release() const {
  return !batches_.empty() && (batches_.front().last_asked_ns <= newest_ns_ - kHorizonNs ||
                               bytes_held_ > kMostBytesHeld);
}

LookupBatch QueryOrder::release() {
  constexpr size_t kAhead = 16;
  const HeldBatch oldest = batches_.front();
  batches_.pop_front();
  bytes_held_ -= oldest.bytes;
  released_.clear();
  while (!in_order_.empty() || !overtaken_.empty()) {
    const bool is_in_order =
        overtaken_.empty() || (!in_order_.empty() && overtaken_.top() > in_order_.front());
    const Waiting next = is_in_order ? in_order_.front() : overtaken_.top();
    if (next.asked_ns > oldest.last_asked_ns) break;
    is_in_order ? in_order_.pop_front() : overtaken_.pop();
    preload_lines<2>(next.lookup, kAhead * sizeof(Lookup));
    Lookup& lookup = released_.emplace_back(*next.lookup);
    lookup.set_time(clock_.advance(next.asked_ns));
    shorten_fetch(lookup, next.asked_ns);
  }
  return released_;
}

}  // namespace dnscachesim::replay
