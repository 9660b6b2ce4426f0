// What the thread that serves the senders hands to the one that reads.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "cache/base/bytes.h"
#include "formats/socket/socket_options.h"

namespace dnscachesim::formats {

class Inbox {
 public:
  /// Whole data frames, each after its length.
  using Frames = std::vector<uint8_t>;
  /// How often senders did each wrong thing.
  using Faults = std::map<std::string_view, uint64_t>;

  explicit Inbox(uint64_t most_bytes) : most_bytes_(most_bytes) {}

  /// Never waits: frames that find no room are dropped, and counted.
  void put(Bytes frames, uint64_t count);
  void note_connection();
  void note_disconnection();
  /// `fault` is a literal that can follow "a sender".
  void note_fault(std::string_view fault);

  /// The oldest frames, if any. Until `deadline` it waits for enough to be worth waking for.
  Frames take(std::chrono::steady_clock::time_point deadline);
  Faults take_faults();
  SocketCounts counts() const;

 private:
  const uint64_t most_bytes_;
  mutable std::mutex mutex_;
  std::condition_variable filled_one_;
  std::deque<Frames> blocks_;
  uint64_t bytes_ = 0;  // that the blocks have room for
  SocketCounts counts_;
  Faults faults_;
};

}  // namespace dnscachesim::formats
