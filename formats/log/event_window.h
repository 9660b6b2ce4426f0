// A log's latest events, held back so that they can be put in time order, or changed by what a
// later line says of them.
#pragma once

#include <deque>
#include <queue>

#include "formats/event.h"

namespace dnscachesim::formats::log {

/// It grows, up to a limit, whenever an event comes too late for it. Equal times keep their order.
class EventWindow {
 public:
  /// Where events are added, with their messages kept in it.
  Batch& newest() { return newest_; }
  const Batch& newest() const { return newest_; }

  /// For one of very many logs that are open at once.
  void start_small() { capacity_ = kFewestBatches / 8; }
  /// Holds the newest batch, and starts another.
  void seal();
  bool is_full() const { return held_.size() > capacity_; }
  bool is_empty() const { return held_.empty(); }
  /// Appends the oldest batch to `out`, with the later events that belong among its own.
  void release(Batch& out);

  /// The latest of the last `depth` events that passes `test`, or null. Its time must not change.
  template <typename Test>
  Event* find_recent(size_t depth, Test test) {
    auto older = held_.rbegin();
    for (Batch* batch = &newest_;; batch = &(older++)->batch) {
      for (auto event = batch->events.rbegin(); event != batch->events.rend(); ++event) {
        if (depth-- == 0) return nullptr;
        if (!is_withdrawn(*event) && test(*event)) return &*event;
      }
      if (older == held_.rend()) return nullptr;
    }
  }

  static void withdraw(Event& event) { event.message = {}; }
  static bool is_withdrawn(const Event& event) { return event.message.bytes().empty(); }

  /// The most that an event's time lay behind that of one before it.
  int64_t greatest_lateness_ns() const { return greatest_lateness_ns_; }

 private:
  static constexpr size_t kFewestBatches = 16;
  static constexpr size_t kMostBatches = 1024;

  struct Held {
    Batch batch;
    int64_t latest_ns;  // of its events and all before them
  };

  // An event whose time lies behind that of one before it. It is released before its batch goes.
  struct Late {
    int64_t time_ns;
    uint64_t number;
    const Event* event;

    bool operator>(const Late& other) const {
      return std::pair(time_ns, number) > std::pair(other.time_ns, other.number);
    }
  };

  bool has_late_before(int64_t time_ns) const {
    return !late_.empty() && late_.top().time_ns < time_ns;
  }
  void merge(const Held& oldest, Batch& out);

  Batch newest_;
  Batch spare_;
  std::deque<Held> held_;
  size_t capacity_ = kFewestBatches;
  std::priority_queue<Late, std::vector<Late>, std::greater<>> late_;
  uint64_t late_count_ = 0;
  int64_t latest_ns_ = 0;
  int64_t released_ns_ = 0;
  int64_t greatest_lateness_ns_ = 0;
};

}  // namespace dnscachesim::formats::log
