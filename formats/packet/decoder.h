// Packets in, DNS messages out. One decoder serves all the files of a run, so that TCP streams and
// fragments carry over from one to the next.
#pragma once

#include <netinet/in.h>

#include "formats/packet/fragments.h"
#include "formats/packet/layers.h"
#include "formats/packet/tcp.h"
#include "formats/reader.h"

namespace dnscachesim::formats {

class PacketDecoder {
 public:
  /// Link headers, tags, labels, tunnels and IP headers in one packet, taken together.
  static constexpr int kMaxHeaders = 32;

  PacketDecoder(const ReadOptions& options, ReadLog& log);
  PacketDecoder(const PacketDecoder&) = delete;
  PacketDecoder& operator=(const PacketDecoder&) = delete;

  /// Appends the messages that this packet completes. They may borrow from it.
  void decode(Header link, Bytes packet, int64_t time_ns, Batch& batch) {
    time_ns_ = time_ns;
    if (link != Header::kEthernet || !read_plain_udp(packet, batch))
      read_layers(link, packet, batch);
  }

  /// Appends the messages that wait for segments that never came, and counts what is incomplete.
  void finish(Batch& batch);

  /// The time of the last packet.
  int64_t time_ns() const { return time_ns_; }

 private:
  static constexpr size_t kIpv4HeaderSize = 20, kUdpHeaderSize = 8;

  // The payload of an IP packet.
  struct Datagram {
    FlowKey flow;
    uint8_t protocol = 0;
    Bytes payload;
    size_t cut_bytes = 0;  // sent after `payload`, but not captured
  };

  bool read_plain_udp(Bytes frame, Batch& batch);
  void read_layers(Header link, Bytes packet, Batch& batch);

  // Each of these returns false once it has dealt with the packet.
  bool read_ipv4(Bytes packet, Datagram& datagram);
  bool read_ipv6(Bytes packet, Datagram& datagram);
  bool step_over_extensions(Datagram& datagram);
  bool reassemble(Datagram& datagram, uint32_t id, size_t offset, bool is_last);
  bool read_transport(Datagram& datagram, Layer& tunnelled);
  bool read_udp(Datagram& datagram, Layer& tunnelled);
  bool read_tcp(Datagram& datagram);
  bool skip(Skip reason);
  bool skip_short(const Datagram& datagram);

  bool read_dns_ports(Datagram& datagram) const;
  bool is_dns(uint16_t source_port, uint16_t destination_port) const {
    // Which end is the server's is hard to predict, so the first port is tested with no branch.
    return std::min(source_port ^ first_port_, destination_port ^ first_port_) == 0 ||
           options_.is_dns_port(source_port) || options_.is_dns_port(destination_port);
  }
  void note_other_port(uint16_t source_port, Bytes payload);
  Event* add_event(Batch& batch, Transport transport, int64_t time_ns, Bytes message);
  static void set_endpoints(Event& event, const FlowKey& flow);
  void emit(const FlowKey& flow, Transport transport, int64_t time_ns, Bytes message);

  const ReadOptions& options_;
  uint32_t first_port_;  // of the DNS ports; if there are none, no port at all
  ReadLog& log_;

  FragmentReassembler fragments_;
  TcpReassembler tcp_;

  // Of the packet in hand
  Batch* batch_ = nullptr;
  int64_t time_ns_ = 0;
  bool reassembled_ = false;
};

// Ethernet, IPv4 with no options or fragments, and a whole UDP datagram of DNS: most of any
// capture, at fixed offsets. False, having done nothing, for any other packet.
inline bool PacketDecoder::read_plain_udp(Bytes frame, Batch& batch) {
  constexpr size_t kUdpAt = kEthernetHeaderSize + kIpv4HeaderSize;
  constexpr uint32_t kTypeVersionAndLength = kEtherTypeIpv4 << 8 | 0x45;
  constexpr uint32_t kFragmentAndProtocolBits = 0x3FFF00FF;
  if (frame.size() < kUdpAt + kUdpHeaderSize + wire::kHeaderSize) return false;
  const uint8_t* ip = &frame[kEthernetHeaderSize];
  const uint8_t* udp = &frame[kUdpAt];
  const size_t udp_size = load_be16(udp + 4);
  if (load_be32(ip - 2) >> 8 != kTypeVersionAndLength ||
      (load_be32(ip + 6) & kFragmentAndProtocolBits) != IPPROTO_UDP ||
      load_be16(ip + 2) != kIpv4HeaderSize + udp_size || udp_size < kUdpHeaderSize ||
      kUdpAt + udp_size > frame.size() || !is_dns(load_be16(udp), load_be16(udp + 2))) {
    return false;
  }
  const Bytes message(udp + kUdpHeaderSize, udp_size - kUdpHeaderSize);
  if (Event* event = add_event(batch, Transport::kUdp, time_ns_, message)) {
    set_endpoints(*event, {Address::from_bytes({ip + 12, 4}), Address::from_bytes({ip + 16, 4}),
                           load_be16(udp), load_be16(udp + 2)});
  }
  return true;
}

// Null if the message is malformed.
inline Event* PacketDecoder::add_event(Batch& batch, Transport transport, int64_t time_ns,
                                       Bytes message) {
  Event& event = batch.add();
  event.time_ns = time_ns;
  event.transport = transport;
  if (event.message.parse(message) == wire::ParseError::kNone) return &event;
  batch.events.pop_back();
  skip(Skip::kMalformedDns);
  return nullptr;
}

inline void PacketDecoder::set_endpoints(Event& event, const FlowKey& flow) {
  const bool from_server = event.message.is_response();
  (from_server ? event.server : event.client) = flow.source;
  (from_server ? event.client : event.server) = flow.destination;
  (from_server ? event.server_port : event.client_port) = flow.source_port;
  (from_server ? event.client_port : event.server_port) = flow.destination_port;
}

}  // namespace dnscachesim::formats
