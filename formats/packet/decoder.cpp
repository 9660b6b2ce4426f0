#include "formats/packet/decoder.h"

namespace dnscachesim::formats {
namespace {

constexpr size_t kIpv6HeaderSize = 40;

// Services that use the DNS's format but not its caches: NetBIOS, mDNS and LLMNR.
bool is_lookalike_port(uint16_t port) {
  return port == 137 || port == 5353 || port == 5355;
}

// The size of an extension header that can be stepped over (RFC 8200 §4, RFC 4302 §2), else 0.
size_t extension_size(uint8_t protocol, uint8_t length_field) {
  switch (protocol) {
    case IPPROTO_HOPOPTS:
    case IPPROTO_ROUTING:
    case IPPROTO_DSTOPTS:
      return 8 * (length_field + size_t{1});
    case IPPROTO_AH:
      return 4 * (length_field + size_t{2});
    case IPPROTO_FRAGMENT:
      return 8;
    default:
      return 0;
  }
}

// Plain Ethernet, the usual case, costs no call.
Layer unwrap_link(Layer layer) {
  if (layer.header == Header::kEthernet && layer.bytes.size() >= kEthernetHeaderSize) {
    const uint16_t type = load_be16(&layer.bytes[12]);
    if (type == kEtherTypeIpv4) return {Header::kIpv4, layer.bytes.subspan(kEthernetHeaderSize)};
    if (type == kEtherTypeIpv6) return {Header::kIpv6, layer.bytes.subspan(kEthernetHeaderSize)};
  }
  return layer;
}

Skip reason_for(Header dead_end) {
  if (dead_end == Header::kUnknownLink) return Skip::kUnknownLinkType;
  return dead_end == Header::kNotIp ? Skip::kNotIp : Skip::kMalformedPacket;
}

}  // namespace

PacketDecoder::PacketDecoder(const ReadOptions& options, ReadLog& log)
    : options_(options),
      first_port_(options.ports.empty() ? UINT32_MAX : options.ports.front()),
      log_(log),
      fragments_(log.skipped),
      tcp_(log, [this](const FlowKey& flow, int64_t time_ns, Bytes message) {
        reassembled_ = true;
        emit(flow, Transport::kStream, time_ns, message);
      }) {}

[[gnu::flatten, gnu::noinline]] void PacketDecoder::read_layers(Header link, Bytes packet,
                                                                Batch& batch) {
  batch_ = &batch;
  reassembled_ = false;
  Layer layer = unwrap_link({link, packet});
  for (int headers = 0; headers < kMaxHeaders; ++headers) {
    if (layer.header == Header::kIpv4 || layer.header == Header::kIpv6) {
      Datagram datagram;
      const bool whole = layer.header == Header::kIpv4 ? read_ipv4(layer.bytes, datagram)
                                                       : read_ipv6(layer.bytes, datagram);
      if (!whole || !read_transport(datagram, layer)) return;
    } else if (layer.header > Header::kUnknownLink) {
      layer = unwrap(layer);
    } else {
      skip(reason_for(layer.header));
      return;
    }
  }
  skip(Skip::kNestedTooDeep);
}

void PacketDecoder::finish(Batch& batch) {
  batch_ = &batch;
  fragments_.finish();
  tcp_.finish();
}

bool PacketDecoder::read_ipv4(Bytes packet, Datagram& datagram) {
  if (packet.size() < kIpv4HeaderSize || packet[0] >> 4 != 4) return skip(Skip::kMalformedPacket);
  const size_t header_size = size_t{4} * (packet[0] & 0xF);
  size_t size = load_be16(&packet[2]);
  if (size == 0) size = packet.size();  // segmentation offload leaves the length to the card
  const size_t captured = std::min(size, packet.size());
  if (header_size < kIpv4HeaderSize || header_size > captured) return skip(Skip::kMalformedPacket);
  datagram = {
      {Address::from_bytes(packet.subspan(12, 4)), Address::from_bytes(packet.subspan(16, 4))},
      packet[9],
      packet.subspan(header_size, captured - header_size),
      size - captured};

  constexpr unsigned kMoreFragments = 0x2000, kOffset = 0x1FFF;
  const unsigned fragment = load_be16(&packet[6]);
  if ((fragment & (kMoreFragments | kOffset)) == 0) return true;
  return reassemble(datagram, uint32_t{datagram.protocol} << 16 | load_be16(&packet[4]),
                    size_t{8} * (fragment & kOffset), (fragment & kMoreFragments) == 0);
}

bool PacketDecoder::read_ipv6(Bytes packet, Datagram& datagram) {
  if (packet.size() < kIpv6HeaderSize || packet[0] >> 4 != 6) return skip(Skip::kMalformedPacket);
  const Bytes rest = packet.subspan(kIpv6HeaderSize);
  size_t size = load_be16(&packet[4]);
  if (size == 0) size = rest.size();  // a jumbogram, or segmentation offload
  const size_t captured = std::min(size, rest.size());
  datagram = {
      {Address::from_bytes(packet.subspan(8, 16)), Address::from_bytes(packet.subspan(24, 16))},
      packet[6],
      rest.first(captured),
      size - captured};
  return true;
}

bool PacketDecoder::step_over_extensions(Datagram& datagram) {
  while (datagram.payload.size() >= 2) {
    const Bytes header = datagram.payload;
    const size_t size = extension_size(datagram.protocol, header[1]);
    if (size == 0) break;
    if (size > header.size()) return skip(Skip::kMalformedPacket);
    const bool is_fragment = datagram.protocol == IPPROTO_FRAGMENT;
    datagram.protocol = header[0];
    datagram.payload = header.subspan(size);
    if (is_fragment && !reassemble(datagram, load_be32(&header[4]), load_be16(&header[2]) & 0xFFF8,
                                   (header[3] & 1) == 0)) {
      return false;
    }
  }
  return true;
}

[[gnu::noinline]] bool PacketDecoder::reassemble(Datagram& datagram, uint32_t id, size_t offset,
                                                 bool is_last) {
  if (datagram.cut_bytes > 0) return skip(Skip::kCutBySnapLength);
  FlowKey key = datagram.flow;
  key.datagram_id = id;
  const std::optional<Bytes> whole =
      fragments_.add(key, {offset, is_last, datagram.payload}, time_ns_);
  if (!whole) return false;
  datagram.payload = *whole;
  reassembled_ = true;
  return true;
}

bool PacketDecoder::read_transport(Datagram& datagram, Layer& tunnelled) {
  if (datagram.protocol != IPPROTO_UDP && !step_over_extensions(datagram)) return false;
  if (datagram.protocol == IPPROTO_UDP) return read_udp(datagram, tunnelled);
  if (datagram.protocol == IPPROTO_TCP) return read_tcp(datagram);
  tunnelled = {header_of_ip_protocol(datagram.protocol), datagram.payload};
  return tunnelled.header != Header::kNotIp || skip(Skip::kNotUdpOrTcp);
}

bool PacketDecoder::read_udp(Datagram& datagram, Layer& tunnelled) {
  const Bytes bytes = datagram.payload;
  if (bytes.size() < kUdpHeaderSize) return skip_short(datagram);
  const FlowKey& flow = datagram.flow;
  if (!read_dns_ports(datagram)) {
    tunnelled = {header_of_udp_port(flow.destination_port), bytes.subspan(kUdpHeaderSize)};
    if (tunnelled.header != Header::kNotIp) return true;
    note_other_port(flow.source_port, tunnelled.bytes);
    return skip(Skip::kOtherPort);
  }
  size_t size = load_be16(&bytes[4]);
  if (size == 0) size = bytes.size() + datagram.cut_bytes;
  if (size < kUdpHeaderSize || size > bytes.size()) return skip_short(datagram);
  emit(flow, Transport::kUdp, time_ns_, bytes.subspan(kUdpHeaderSize, size - kUdpHeaderSize));
  return false;
}

bool PacketDecoder::read_tcp(Datagram& datagram) {
  constexpr uint8_t kSyn = 0x02, kReset = 0x04;
  const Bytes bytes = datagram.payload;
  if (bytes.size() < kTcpHeaderSize) return skip_short(datagram);
  const FlowKey& flow = datagram.flow;
  if (!read_dns_ports(datagram)) return skip(Skip::kOtherPort);
  const size_t header_size = size_t{4} * (bytes[12] >> 4);
  if (header_size < kTcpHeaderSize || header_size > bytes.size()) return skip_short(datagram);
  if ((bytes[13] & kReset) != 0) return skip(Skip::kTcpControl);
  tcp_.add(flow, {time_ns_, load_be32(&bytes[4]), (bytes[13] & kSyn) != 0,
                  bytes.subspan(header_size), datagram.cut_bytes});
  return false;
}

// Reads both ports into the flow. True if DNS is served on either.
bool PacketDecoder::read_dns_ports(Datagram& datagram) const {
  const uint16_t source = datagram.flow.source_port = load_be16(datagram.payload.data());
  const uint16_t destination = datagram.flow.destination_port = load_be16(&datagram.payload[2]);
  return is_dns(source, destination);
}

bool PacketDecoder::skip(Skip reason) {
  log_.skipped.add(reason);
  return false;
}

bool PacketDecoder::skip_short(const Datagram& datagram) {
  return skip(datagram.cut_bytes > 0 ? Skip::kCutBySnapLength : Skip::kMalformedPacket);
}

[[gnu::noinline]] void PacketDecoder::note_other_port(uint16_t source_port, Bytes payload) {
  if (payload.size() < wire::kHeaderSize || load_be16(&payload[4]) != 1) return;
  wire::Message message;
  if (!is_lookalike_port(source_port) && message.parse(payload) == wire::ParseError::kNone &&
      message.is_response() && message.qclass() == wire::kClassIn) {
    ++log_.dns_on_other_ports[source_port];
  }
}

// Inlined at the depth of its caller, this would be taken for cold code and compiled for size.
[[gnu::noinline]] void PacketDecoder::emit(const FlowKey& flow, Transport transport,
                                           int64_t time_ns, Bytes message) {
  Event* event = add_event(*batch_, transport, time_ns, message);
  if (event == nullptr) return;
  if (reassembled_)
    event->message = event->message.moved_to(batch_->keep(event->message.bytes()).data());
  set_endpoints(*event, flow);
}

}  // namespace dnscachesim::formats
