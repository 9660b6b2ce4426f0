#include "formats/write/frame_builder.h"

#include "formats/packet/layers.h"

namespace dnscachesim::formats {
namespace {

constexpr uint8_t kTcp = 6, kUdp = 17;
constexpr size_t kIpv4HeaderSize = 20, kUdpHeaderSize = 8;
constexpr size_t kIpv4ChecksumAt = 10, kUdpChecksumAt = 6, kTcpChecksumAt = 16;
constexpr uint16_t kDontFragment = 0x4000;
constexpr uint8_t kHopLimit = 64;

// Locally administered addresses: the destination's, then the source's.
constexpr std::array<uint8_t, 12> kHardwareAddresses{2, 0, 0, 0, 0, 2, 2, 0, 0, 0, 0, 1};

// RFC 1071. `sum` holds what the checksum covers besides `bytes`.
uint16_t checksum(Bytes bytes, uint64_t sum) {
  size_t at = 0;
  for (; at + 4 <= bytes.size(); at += 4) sum += load_be32(&bytes[at]);
  for (; at < bytes.size(); ++at) sum += at % 2 == 0 ? bytes[at] << 8 : bytes[at];
  while (sum > 0xFFFF) sum = (sum & 0xFFFF) + (sum >> 16);
  return static_cast<uint16_t>(~sum);
}

bool fits_ipv4(const Address& address) {
  return address.is_ipv4() || address == Address{};
}

struct IpHeader {
  uint8_t* addresses;  // they end the header, so the transport's checksum covers one run of bytes
  uint8_t* end;
};

IpHeader put_ipv4_header(uint8_t* header, const FramePath& path, uint8_t protocol, size_t size) {
  uint8_t* out = put_be16(put_be16(header, 0x4500), static_cast<uint16_t>(kIpv4HeaderSize + size));
  out = put_be16(put_be16(out, 0), kDontFragment);
  uint8_t* addresses = put_be16(put_be16(out, kHopLimit << 8 | protocol), 0);
  out = put_bytes(addresses, Bytes(path.source.octets).last(4));
  out = put_bytes(out, Bytes(path.destination.octets).last(4));
  put_be16(header + kIpv4ChecksumAt, checksum({header, out}, 0));
  return {addresses, out};
}

IpHeader put_ipv6_header(uint8_t* header, const FramePath& path, uint8_t protocol, size_t size) {
  uint8_t* out = put_be16(put_be32(header, 0x60000000), static_cast<uint16_t>(size));
  uint8_t* addresses = put_be16(out, static_cast<uint16_t>(protocol << 8 | kHopLimit));
  return {addresses, put_bytes(put_bytes(addresses, path.source.octets), path.destination.octets)};
}

// `size` is that of what follows the IP header.
IpHeader put_headers(uint8_t* out, const FramePath& path, uint8_t protocol, size_t size) {
  out = put_bytes(out, kHardwareAddresses);
  return fits_ipv4(path.source) && fits_ipv4(path.destination)
             ? put_ipv4_header(put_be16(out, kEtherTypeIpv4), path, protocol, size)
             : put_ipv6_header(put_be16(out, kEtherTypeIpv6), path, protocol, size);
}

uint8_t* put_ports(uint8_t* out, const FramePath& path) {
  return put_be16(put_be16(out, path.source_port), path.destination_port);
}

}  // namespace

uint8_t* put_udp_frame(uint8_t* out, const FramePath& path, Bytes payload) {
  const size_t size = kUdpHeaderSize + payload.size();
  const IpHeader ip = put_headers(out, path, kUdp, size);
  out = put_be16(put_be16(put_ports(ip.end, path), static_cast<uint16_t>(size)), 0);
  out = put_bytes(out, payload);
  const uint16_t sum = checksum({ip.addresses, out}, kUdp + size);
  put_be16(ip.end + kUdpChecksumAt, sum == 0 ? 0xFFFF : sum);  // 0 means none (RFC 768)
  return out;
}

uint8_t* put_tcp_frame(uint8_t* out, const FramePath& path, const TcpFields& tcp, Bytes payload) {
  constexpr uint16_t kHeaderWords = kTcpHeaderSize / 4;
  constexpr uint16_t kWindow = 0xFFFF;
  const size_t size = kTcpHeaderSize + payload.size();
  const IpHeader ip = put_headers(out, path, kTcp, size);
  out = put_be32(put_be32(put_ports(ip.end, path), tcp.sequence), tcp.acknowledged);
  out = put_be32(put_be16(put_be16(out, kHeaderWords << 12 | tcp.flags), kWindow), 0);
  out = put_bytes(out, payload);
  put_be16(ip.end + kTcpChecksumAt, checksum({ip.addresses, out}, kTcp + size));
  return out;
}

}  // namespace dnscachesim::formats
