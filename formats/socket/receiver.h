// Serves any number of senders on a thread of its own, so that none of them waits for the reader.
#pragma once

#include <future>
#include <list>

#include "formats/input/control.h"
#include "formats/socket/sender.h"
#include "formats/socket/socket_file.h"

namespace dnscachesim::formats {

class Receiver {
 public:
  /// Ends when `control` stops it or the duration has passed. The references outlive it.
  Receiver(const SocketOptions& options, std::optional<uint32_t> duration_seconds,
           const ReadControl& control, Inbox& inbox);
  ~Receiver() { is_cancelled_ = true; }

  /// Whether the inbox has had all that it will get. Throws if serving has failed.
  bool has_ended() const;

 private:
  using Clock = std::chrono::steady_clock;

  void serve();
  void serve_those_ready();
  void accept_all();

  const ReadControl& control_;
  Inbox& inbox_;
  const Clock::time_point deadline_;
  std::atomic<bool> is_cancelled_ = false;

  // The serving thread's
  SocketFile socket_;
  std::list<Sender> senders_;
  bool lacks_descriptors_ = false;

  std::shared_future<void> serving_;  // last, since its end waits for the thread
};

}  // namespace dnscachesim::formats
