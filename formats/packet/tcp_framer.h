// Finds the length-prefixed DNS messages in one direction of a TCP stream (RFC 1035 §4.2.2).
#pragma once

#include <functional>
#include <vector>

#include "cache/base/bytes.h"

namespace dnscachesim::formats {

/// Starts out not knowing where a message begins, as after a gap, and searches for one.
class TcpFramer {
 public:
  /// A message's bytes last for the call.
  using Deliver = std::function<void(Bytes message)>;

  /// Whether `bytes` are well-formed messages from the first byte to the last.
  static bool holds_whole_messages(Bytes bytes);

  /// The next byte begins a message, as the first byte of a connection does.
  void expect_message() { in_step_ = true; }

  void feed(Bytes bytes, const Deliver& deliver);

  /// The stream has a gap here, or ends. Returns whether any bytes were lost since the last call.
  bool interrupt(const Deliver& deliver);

  size_t footprint() const { return pending_.capacity(); }

 private:
  Bytes drain(Bytes bytes, bool more_may_come, const Deliver& deliver);
  Bytes search(Bytes bytes, bool more_may_come);

  std::vector<uint8_t> pending_;  // less than one message
  bool in_step_ = false;
  bool lost_bytes_ = false;
};

}  // namespace dnscachesim::formats
