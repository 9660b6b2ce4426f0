// Ethernet frames of UDP or TCP over IPv4 or IPv6, with their checksums.
#pragma once

#include "formats/event.h"

namespace dnscachesim::formats {

/// One direction between two hosts. It is IPv4 unless an address is a known IPv6 one.
struct FramePath {
  Address source;
  Address destination;
  uint16_t source_port = 0;
  uint16_t destination_port = 0;

  FramePath reversed() const { return {destination, source, destination_port, source_port}; }
  friend bool operator==(const FramePath&, const FramePath&) = default;
};

struct TcpFields {
  static constexpr uint8_t kFin = 0x01, kSyn = 0x02, kPush = 0x08, kAck = 0x10;

  uint32_t sequence = 0;
  uint32_t acknowledged = 0;
  uint8_t flags = 0;
};

constexpr size_t kMaxFrameHeadersSize = 14 + 40 + 20;
constexpr size_t kMaxDatagramPayload = 65535 - 20 - 8;

/// These write a frame at `out` and return its end.
uint8_t* put_udp_frame(uint8_t* out, const FramePath& path, Bytes payload);
uint8_t* put_tcp_frame(uint8_t* out, const FramePath& path, const TcpFields& tcp, Bytes payload);

}  // namespace dnscachesim::formats
