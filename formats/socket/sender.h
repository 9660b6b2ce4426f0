// One connection: its handshake, and its bytes cut into frames.
#pragma once

#include "formats/frame_streams.h"
#include "formats/socket/descriptor.h"
#include "formats/socket/inbox.h"

namespace dnscachesim::formats {

class Sender {
 public:
  /// `socket` does not block. `inbox` outlives the sender.
  Sender(Descriptor socket, Inbox& inbox);
  Sender(const Sender&) = delete;
  Sender& operator=(const Sender&) = delete;
  ~Sender() { inbox_.note_disconnection(); }

  int descriptor() const { return socket_.number(); }

  /// Reads once. False if the sender has gone, or must go.
  bool receive();
  /// Reads what has been sent by now, and lets no more come.
  void drain();

 private:
  // These give the fault, if there is one.
  std::string_view take_frames(Bytes& unread);
  std::string_view obey(frame_streams::ControlBody control);

  void take_data_frames(Bytes& unread);
  void reply(frame_streams::Control type) const;

  Descriptor socket_;
  Inbox& inbox_;
  std::vector<uint8_t> unread_;  // between reads, less than one frame
  bool expects_replies_ = false;
  bool is_draining_ = false;
};

}  // namespace dnscachesim::formats
