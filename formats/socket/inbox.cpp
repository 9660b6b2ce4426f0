#include "formats/socket/inbox.h"

#include <algorithm>
#include <utility>

namespace dnscachesim::formats {
namespace {

constexpr size_t kBlockSize = size_t{512} << 10;

}  // namespace

void Inbox::put(Bytes frames, uint64_t count) {
  if (frames.empty()) return;
  const std::scoped_lock lock(mutex_);
  if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < frames.size()) {
    const size_t size = std::max(kBlockSize, frames.size());
    if (bytes_ + size > most_bytes_) {
      counts_.dropped_frames += count;
      return;
    }
    blocks_.emplace_back().reserve(size);
    bytes_ += blocks_.back().capacity();
    if (blocks_.size() > 1) filled_one_.notify_one();
  }
  blocks_.back().insert(blocks_.back().end(), frames.begin(), frames.end());
}

void Inbox::note_connection() {
  const std::scoped_lock lock(mutex_);
  ++counts_.connections;
  ++counts_.senders;
}

void Inbox::note_disconnection() {
  const std::scoped_lock lock(mutex_);
  --counts_.senders;
}

void Inbox::note_fault(std::string_view fault) {
  const std::scoped_lock lock(mutex_);
  ++faults_[fault];
}

Inbox::Frames Inbox::take(std::chrono::steady_clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  filled_one_.wait_until(lock, deadline, [&] { return blocks_.size() > 1; });
  if (blocks_.empty()) return {};
  Frames frames = std::move(blocks_.front());
  blocks_.pop_front();
  bytes_ -= frames.capacity();
  return frames;
}

Inbox::Faults Inbox::take_faults() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(faults_, {});
}

SocketCounts Inbox::counts() const {
  const std::scoped_lock lock(mutex_);
  return counts_;
}

}  // namespace dnscachesim::formats
