// A queue from one thread to another, with a step in between that either of them may take.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>

namespace dnscachesim::replay {

/// Every item is prepared before it is popped, one at a time and in order. The producer does that
/// while its item is fresh in its caches, and leaves it to a consumer that is running short.
template <typename T>
class Relay {
 public:
  static constexpr size_t kCapacity = 64;

  enum class Party : uint8_t { kProducer, kConsumer };
  enum class Sharing : uint8_t { kEitherSide, kProducerAlone };

  /// If `prepare` throws, the side that called it must close the relay.
  Relay(Sharing sharing, std::function<void(T&, Party)> prepare)
      : low_water_(sharing == Sharing::kEitherSide ? kBurst : 0), prepare_(std::move(prepare)) {}

  /// May wait for room. False once the relay is closed.
  bool push(T item) {
    std::unique_lock lock(mutex_);
    items_.push_back(std::move(item));
    if (items_.size() == kBurst) moved_burst_.notify_all();
    if (prepared_ >= low_water_ || items_.size() - prepared_ >= kMostUnprepared) {
      while (!closed_ && can_prepare()) prepare_next(lock, Party::kProducer);
    }
    if (items_.size() >= kCapacity)
      moved_burst_.wait(lock, [&] { return closed_ || items_.size() + kBurst <= kCapacity; });
    return !closed_;
  }

  /// Waits for an item. Empty once the relay is closed and drained, or preparing has failed.
  std::optional<T> pop() {
    std::unique_lock lock(mutex_);
    if (items_.empty()) moved_burst_.wait(lock, [&] { return closed_ || items_.size() >= kBurst; });
    if (prepared_ < low_water_ && can_prepare()) prepare_next(lock, Party::kConsumer);
    prepared_one_.wait(lock, [&] { return closed_ || prepared_ > 0; });
    if (prepared_ == 0) return std::nullopt;

    std::optional<T> item(std::move(items_.front()));
    items_.pop_front();
    --prepared_;
    if (items_.size() + kBurst == kCapacity) moved_burst_.notify_all();
    return item;
  }

  /// Either side may close.
  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    moved_burst_.notify_all();
    prepared_one_.notify_all();
  }

 private:
  // A side that had to wait sleeps on until it can move so many items, as waking a thread costs as
  // much as hundreds of packets do.
  static constexpr size_t kBurst = 16;
  static constexpr size_t kMostUnprepared = 24;  // that the producer leaves to the consumer

  bool can_prepare() const { return !is_preparing_ && prepared_ < items_.size(); }

  void prepare_next(std::unique_lock<std::mutex>& lock, Party party) {
    is_preparing_ = true;
    T& item = items_[prepared_];
    lock.unlock();
    prepare_(item, party);
    lock.lock();
    is_preparing_ = false;
    ++prepared_;
    prepared_one_.notify_all();
  }

  const size_t low_water_;  // a consumer with fewer prepared items than this is running short
  const std::function<void(T&, Party)> prepare_;
  std::mutex mutex_;
  std::condition_variable moved_burst_;
  std::condition_variable prepared_one_;
  std::deque<T> items_;
  size_t prepared_ = 0;  // of the items at the front
  bool is_preparing_ = false;
  bool closed_ = false;
};

}  // namespace dnscachesim::replay
