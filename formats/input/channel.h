// A queue from one thread to another.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace dnscachesim::formats {

template <typename T>
class Channel {
 public:
  /// A side that had to wait sleeps on until it can move `burst` items, as waking a thread costs
  /// as much as hundreds of packets do. `burst` is at most half of `capacity`.
  Channel(size_t capacity, size_t burst) : capacity_(capacity), burst_(burst) {}

  /// Waits for room. False if the channel is closed.
  bool push(T item) {
    std::unique_lock lock(mutex_);
    if (items_.size() == capacity_) {
      changed_.wait(lock, [&] { return closed_ || items_.size() + burst_ <= capacity_; });
    }
    return put(lock, std::move(item));
  }

  /// Drops the item if there is no room.
  void try_push(T item) {
    std::unique_lock lock(mutex_);
    if (items_.size() < capacity_) put(lock, std::move(item));
  }

  /// Waits for an item. Empty once the channel is closed and drained.
  std::optional<T> pop() {
    std::unique_lock lock(mutex_);
    if (items_.empty()) changed_.wait(lock, [&] { return closed_ || items_.size() >= burst_; });
    return take(lock);
  }

  std::optional<T> try_pop() {
    std::unique_lock lock(mutex_);
    return take(lock);
  }

  /// Either side may close.
  void close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  bool put(std::unique_lock<std::mutex>& lock, T item) {
    if (closed_) return false;
    items_.push_back(std::move(item));
    const bool wake = items_.size() == burst_;
    lock.unlock();
    if (wake) changed_.notify_all();
    return true;
  }

  std::optional<T> take(std::unique_lock<std::mutex>& lock) {
    if (items_.empty()) return std::nullopt;
    std::optional<T> item(std::move(items_.front()));
    items_.pop_front();
    const bool wake = items_.size() + burst_ == capacity_;
    lock.unlock();
    if (wake) changed_.notify_all();
    return item;
  }

  const size_t capacity_;
  const size_t burst_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<T> items_;
  bool closed_ = false;
};

}  // namespace dnscachesim::formats
