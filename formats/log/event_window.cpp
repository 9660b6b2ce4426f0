#include "formats/log/event_window.h"

#include <utility>

namespace dnscachesim::formats::log {

void EventWindow::seal() {
  std::erase_if(newest_.events, is_withdrawn);
  Held& held = held_.emplace_back(Held{std::exchange(newest_, std::exchange(spare_, {})), 0});
  bool is_too_small = false;
  for (const Event& event : held.batch.events) {
    if (event.time_ns >= latest_ns_) {
      latest_ns_ = event.time_ns;
      continue;
    }
    late_.push({event.time_ns, late_count_++, &event});
    greatest_lateness_ns_ = std::max(greatest_lateness_ns_, latest_ns_ - event.time_ns);
    is_too_small = is_too_small || event.time_ns < released_ns_;
  }
  held.latest_ns = latest_ns_;
  if (is_too_small) capacity_ = std::min(2 * capacity_, kMostBatches);
}

void EventWindow::release(Batch& out) {
  Held& oldest = held_.front();
  // A late event of this batch may have gone already, with an earlier one.
  const bool is_in_order =
      !has_late_before(oldest.latest_ns) &&
      std::ranges::is_sorted(oldest.batch.events, {}, &Event::time_ns) &&
      (oldest.batch.events.empty() || oldest.batch.events.front().time_ns >= released_ns_);
  if (is_in_order && out.events.empty()) {
    std::swap(out, oldest.batch);
    std::erase_if(out.events, is_withdrawn);
  } else {
    merge(oldest, out);
  }
  released_ns_ = oldest.latest_ns;
  spare_ = std::move(oldest.batch);
  spare_.clear();
  held_.pop_front();
}

void EventWindow::merge(const Held& oldest, Batch& out) {
  const auto copy = [&](const Event& event) {
    if (is_withdrawn(event)) return;
    out.events.push_back(event);
    out.events.back().message = event.message.moved_to(out.keep(event.message.bytes()).data());
  };
  const auto copy_late_before = [&](int64_t time_ns) {
    for (; has_late_before(time_ns); late_.pop()) copy(*late_.top().event);
  };
  int64_t latest_ns = released_ns_;
  for (const Event& event : oldest.batch.events) {
    if (event.time_ns < latest_ns) continue;
    latest_ns = event.time_ns;
    copy_late_before(latest_ns);
    copy(event);
  }
  copy_late_before(oldest.latest_ns);
}

}  // namespace dnscachesim::formats::log
