// The pcap file format, in little-endian order on every machine.
#include <algorithm>
#include <stdexcept>

#include "formats/write/event_writer.h"
#include "formats/write/frame_builder.h"
#include "formats/write/little_endian.h"

namespace dnscachesim::formats {
namespace {

constexpr uint32_t kNanosecondMagic = 0xA1B23C4D, kVersion2Dot4 = 0x00040002;
constexpr uint32_t kSnapLength = 262144, kEthernet = 1;
constexpr size_t kPcapHeaderSize = 24, kRecordHeaderSize = 16;

constexpr uint16_t kDnsPort = 53, kHttpsPort = 443, kDnsOverTlsPort = 853;
constexpr uint16_t kFirstDynamicPort = 49152;
constexpr size_t kMaxSegmentPayload = 1440;
constexpr size_t kOpenConnections = 4096;

FramePath path_to_server(const Event& event) {
  const uint16_t port = event.server_port;
  const bool keeps_port = port != 0 && port != kHttpsPort && port != kDnsOverTlsPort;
  return {event.client, event.server,
          event.client_port != 0 ? event.client_port : kFirstDynamicPort,
          keeps_port ? port : kDnsPort};
}

class PcapWriter final : public EventWriter {
 public:
  explicit PcapWriter(ByteSink& sink) : sink_(sink), connections_(kOpenConnections) {
    uint8_t* out = sink_.room_for(kPcapHeaderSize);
    for (const uint32_t word : {kNanosecondMagic, kVersion2Dot4, 0U, 0U, kSnapLength, kEthernet}) {
      out = put_little_endian(out, word);
    }
    sink_.commit(out);
  }

  void write(const Event& event) override {
    set_time(event.time_ns);
    const FramePath path = path_to_server(event);
    const Bytes message = event.message.bytes();
    const bool response = event.message.is_response();
    if (is_stream(event.transport) || message.size() > kMaxDatagramPayload) {
      write_stream(connection_for(path), response ? kServer : kClient, message);
    } else {
      uint8_t* frame = begin_packet(message.size());
      end_packet(frame, put_udp_frame(frame, response ? path.reversed() : path, message));
    }
  }

  void finish() override { sink_.finish(); }

 private:
  enum Sender : uint8_t { kClient, kServer };

  struct Connection {
    FramePath to_server;  // its ports are 0 while the slot is free
    std::array<uint32_t, 2> next_sequence{};
  };

  void set_time(int64_t time_ns) {
    time_ns_ = std::max<int64_t>(time_ns, 0);
    if (time_ns_ / kNanosPerSecond > UINT32_MAX) {
      throw std::runtime_error(sink_.name() + ": pcap cannot hold times after the year 2106");
    }
  }

  // A connection stays open until another needs its slot.
  Connection& connection_for(const FramePath& path) {
    size_t slot = path.source_port;
    for (const uint8_t octet : path.source.octets) slot = slot * 31 + octet;
    Connection& connection = connections_[slot % kOpenConnections];
    if (connection.to_server == path) return connection;
    if (connection.to_server.source_port != 0) shake_hands(connection, TcpFields::kFin);
    // Fresh sequence numbers, so that reused ports do not look like a retransmission.
    first_sequence_ += 0x9E3779B9;
    connection = {path, {first_sequence_, ~first_sequence_}};
    shake_hands(connection, TcpFields::kSyn);
    return connection;
  }

  void shake_hands(Connection& connection, uint8_t flag) {
    write_segment(connection, kClient, flag == TcpFields::kSyn ? flag : flag | TcpFields::kAck, {});
    write_segment(connection, kServer, flag | TcpFields::kAck, {});
    write_segment(connection, kClient, TcpFields::kAck, {});
  }

  // RFC 1035 §4.2.2.
  void write_stream(Connection& connection, Sender sender, Bytes message) {
    framed_.resize(2 + message.size());
    put_bytes(put_be16(framed_.data(), static_cast<uint16_t>(message.size())), message);
    for (Bytes rest = framed_; !rest.empty();) {
      const size_t size = std::min(rest.size(), kMaxSegmentPayload);
      write_segment(connection, sender, TcpFields::kPush | TcpFields::kAck, rest.first(size));
      rest = rest.subspan(size);
    }
  }

  void write_segment(Connection& connection, Sender sender, uint8_t flags, Bytes payload) {
    uint32_t& sequence = connection.next_sequence[sender];
    const uint32_t acknowledged =
        (flags & TcpFields::kAck) != 0 ? connection.next_sequence[1 - sender] : 0;
    const FramePath path =
        sender == kClient ? connection.to_server : connection.to_server.reversed();
    uint8_t* frame = begin_packet(payload.size());
    end_packet(frame, put_tcp_frame(frame, path, {sequence, acknowledged, flags}, payload));
    const bool takes_a_number = (flags & (TcpFields::kSyn | TcpFields::kFin)) != 0;
    sequence += static_cast<uint32_t>(payload.size()) + (takes_a_number ? 1 : 0);
  }

  uint8_t* begin_packet(size_t payload_size) {
    return sink_.room_for(kRecordHeaderSize + kMaxFrameHeadersSize + payload_size) +
           kRecordHeaderSize;
  }

  void end_packet(uint8_t* frame, const uint8_t* end) {
    const auto size = static_cast<uint32_t>(end - frame);
    uint8_t* out = frame - kRecordHeaderSize;
    out = put_little_endian(out, static_cast<uint32_t>(time_ns_ / kNanosPerSecond));
    out = put_little_endian(out, static_cast<uint32_t>(time_ns_ % kNanosPerSecond));
    put_little_endian(put_little_endian(out, size), size);
    sink_.commit(end);
  }

  ByteSink& sink_;
  std::vector<Connection> connections_;
  std::vector<uint8_t> framed_;
  int64_t time_ns_ = 0;
  uint32_t first_sequence_ = 0;
};

}  // namespace

std::unique_ptr<EventWriter> make_pcap_writer(ByteSink& sink) {
  return std::make_unique<PcapWriter>(sink);
}

}  // namespace dnscachesim::formats
