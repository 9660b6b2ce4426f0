#include "formats/merge/timed_input.h"

namespace dnscachesim::formats {
namespace {

constexpr int64_t kLeapNs = 2 * kNanosPerSecond;  // more than a server's threads reorder frames by
constexpr size_t kWitnesses = 31;
// At either end of an input only one side can bear witness, so only a far greater leap is doubted.
constexpr int64_t kLeapAtEdgeNs = kNanosPerSecond * 86400 * 30;

int64_t median(std::vector<int64_t> times) {
  const auto middle = times.begin() + static_cast<ptrdiff_t>((times.size() - 1) / 2);
  std::ranges::nth_element(times, middle);
  return *middle;
}

}  // namespace

bool TimedInput::next(Batch& batch) {
  if (!ahead_.empty()) {
    batch = std::move(ahead_.front());
    ahead_.pop_front();
  } else if (!fetch(batch)) {
    return false;
  }
  if (latest_ns_ < 0) check_first(batch);
  int64_t latest_ns = latest_ns_;
  for (Event& event : batch.events) {
    if (event.time_ns - latest_ns > kLeapNs)
      check_leap(batch, &event - batch.events.data(), latest_ns);
    latest_ns = std::max(latest_ns, event.time_ns);
  }
  latest_ns_ = latest_ns;
  return true;
}

bool TimedInput::fetch(Batch& batch) {
  batch.clear();
  while (reader_ && batch.events.empty()) {
    if (!reader_->read(batch)) {
      reader_.reset();
    } else if (reader_->is_live()) {
      break;
    }
  }
  steps_.carry_on(batch.events, log_);
  if (!reader_) steps_.finish(log_);
  return !batch.events.empty();
}

std::vector<int64_t> TimedInput::times_after(const Batch& batch, size_t index) {
  std::vector<int64_t> times;
  times.reserve(kWitnesses);
  const auto collect = [&](const Batch& from, size_t first) {
    for (size_t i = first; i < from.events.size() && times.size() < kWitnesses; ++i) {
      times.push_back(from.events[i].time_ns);
    }
  };
  collect(batch, index + 1);
  for (size_t i = 0; times.size() < kWitnesses; ++i) {
    if (i == ahead_.size()) {
      Batch more;
      if (!fetch(more)) break;
      ahead_.push_back(std::move(more));
    }
    collect(ahead_[i], 0);
  }
  return times;
}

// The first event is wild if it lies well after those that follow, or ages before them.
void TimedInput::check_first(Batch& batch) {
  int64_t& first = batch.events[0].time_ns;
  const std::vector<int64_t> times = times_after(batch, 0);
  const int64_t typical = times.size() < 2 ? first : median(times);
  const auto is_wild = [&](int64_t time) {
    return time - typical > kLeapNs || typical - time > kLeapAtEdgeNs;
  };
  if (is_wild(first) && (first > typical || first == 0 || times[0] - first > kLeapAtEdgeNs)) {
    first = *std::ranges::find_if_not(times, is_wild);
    ++log_.wild_times;
  }
  latest_ns_ = std::max<int64_t>(first, 0);
}

void TimedInput::check_leap(Batch& batch, size_t index, int64_t latest_ns) {
  int64_t& time = batch.events[index].time_ns;
  const std::vector<int64_t> times = times_after(batch, index);
  if (times.empty() ? time - latest_ns > kLeapAtEdgeNs : time - median(times) > kLeapNs) {
    time = latest_ns;
    ++log_.wild_times;
  }
}

}  // namespace dnscachesim::formats
