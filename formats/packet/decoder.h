// Packets in, DNS messages out. One decoder serves all the files of a run, so that TCP streams and
// fragments carry over from one to the next.
#pragma once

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
  void decode(Header link, Bytes packet, int64_t time_ns, Batch& batch);

  /// Appends the messages that wait for segments that never came, and counts what is incomplete.
  void finish(Batch& batch);

  /// The time of the last packet.
  int64_t time_ns() const { return time_ns_; }

 private:
  // The payload of an IP packet.
  struct Datagram {
    FlowKey flow;
    uint8_t protocol = 0;
    Bytes payload;
    size_t cut_bytes = 0;  // sent after `payload`, but not captured
  };

  bool read_plain_udp(Bytes frame);
  void read_layers(Header link, Bytes packet);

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
  Event* add_event(Transport transport, int64_t time_ns, Bytes message);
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

}  // namespace dnscachesim::formats
