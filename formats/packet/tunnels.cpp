#include <bit>

#include "formats/packet/layers.h"

namespace dnscachesim::formats {
namespace {

constexpr size_t kShortestTunnel = 12;  // no header below reads further before it checks

// RFC 2784, with the key and sequence number of RFC 2890 and the acknowledgement of RFC 2637.
Layer unwrap_gre(Layer layer) {
  constexpr unsigned kChecksum = 0x8000, kKey = 0x2000, kSequence = 0x1000, kAcknowledgement = 0x80;
  const unsigned flags = load_be16(layer.bytes.data());
  const size_t words = 1 + std::popcount(flags & (kChecksum | kKey | kSequence | kAcknowledgement));
  Header inner = header_of_ether_type(load_be16(&layer.bytes[2]));
  // ERSPAN type I shares its EtherType with type II, and has no sequence number and no header.
  if (inner == Header::kErspan2 && (flags & kSequence) == 0) inner = Header::kEthernet;
  return layer.after(4 * words, inner);
}

Layer unwrap_erspan3(Layer layer) {
  const bool has_subheader = (layer.bytes[11] & 1) != 0;
  const bool holds_bare_ip = (layer.bytes[10] >> 2 & 0x1F) == 2;
  return layer.after(has_subheader ? 20 : 12, holds_bare_ip ? Header::kRawIp : Header::kEthernet);
}

// RFC 7348. Its generic protocol extension names the payload.
Layer unwrap_vxlan(Layer layer) {
  const bool names_payload = (layer.bytes[0] & 0x04) != 0;
  const bool holds_bare_ip = names_payload && (layer.bytes[3] == 1 || layer.bytes[3] == 2);
  return layer.after(8, holds_bare_ip ? Header::kRawIp : Header::kEthernet);
}

// 3GPP TS 29.281 §5.
Layer unwrap_gtp(Layer layer) {
  constexpr uint8_t kUserData = 0xFF, kHasExtension = 0x04, kHasOptionalFields = 0x07;
  const Bytes bytes = layer.bytes;
  if (bytes[0] >> 5 != 1 || bytes[1] != kUserData) return {};
  size_t size = (bytes[0] & kHasOptionalFields) != 0 ? 12 : 8;
  while ((bytes[0] & kHasExtension) != 0 && bytes[size - 1] != 0) {
    if (size == bytes.size() || bytes[size] == 0) return kMalformed;
    size += size_t{4} * bytes[size];
    if (size > bytes.size()) return kMalformed;
  }
  return layer.after(size, Header::kRawIp);
}

// RFC 2661 §3.1.
Layer unwrap_l2tp(Layer layer) {
  constexpr unsigned kControl = 0x8000, kLength = 0x4000, kSequence = 0x0800, kOffset = 0x0200;
  const unsigned flags = load_be16(layer.bytes.data());
  if ((flags & kControl) != 0 || (flags & 0xF) != 2) return {};
  size_t size = 6 + ((flags & kLength) != 0 ? 2 : 0) + ((flags & kSequence) != 0 ? 4 : 0);
  if ((flags & kOffset) != 0) {
    if (size + 2 > layer.bytes.size()) return kMalformed;
    size += 2 + load_be16(&layer.bytes[size]);
  }
  return layer.after(size, Header::kPpp);
}

// What MikroTik routers mirror with: a header, then tags up to an end tag.
Layer unwrap_tzsp(Layer layer) {
  constexpr uint8_t kPaddingTag = 0, kEndTag = 1;
  const Bytes bytes = layer.bytes;
  if (bytes[0] != 1 || load_be16(&bytes[2]) != 1) return {};
  for (size_t at = 4; at + 1 < bytes.size();
       at += bytes[at] == kPaddingTag ? 1 : 2 + bytes[at + 1]) {
    if (bytes[at] == kEndTag) return layer.after(at + 1, Header::kEthernet);
  }
  return kMalformed;
}

}  // namespace

Header header_of_ip_protocol(uint8_t protocol) {
  switch (protocol) {
    case 4:
      return Header::kIpv4;
    case 41:
      return Header::kIpv6;
    case 47:
      return Header::kGre;
    case 97:
      return Header::kEtherIp;
    case 137:
      return Header::kMpls;
    case 143:
      return Header::kEthernet;
    default:
      return Header::kNotIp;
  }
}

Header header_of_udp_port(uint16_t port) {
  switch (port) {
    case 1701:
      return Header::kL2tp;
    case 2152:
      return Header::kGtpU;
    case 4754:
      return Header::kGre;
    case 4789:
    case 4790:
    case 8472:
      return Header::kVxlan;
    case 6081:
      return Header::kGeneve;
    case 6635:
      return Header::kMpls;
    case 37008:
      return Header::kTzsp;
    default:
      return Header::kNotIp;
  }
}

Layer unwrap_tunnel(Layer layer) {
  const Bytes bytes = layer.bytes;
  if (bytes.size() < kShortestTunnel) return {};  // a keep-alive
  switch (layer.header) {
    case Header::kGre:
      return unwrap_gre(layer);
    case Header::kErspan2:
      return layer.after(8, Header::kEthernet);
    case Header::kErspan3:
      return unwrap_erspan3(layer);
    case Header::kEtherIp:
      return layer.after(2, Header::kEthernet);
    case Header::kVxlan:
      return unwrap_vxlan(layer);
    case Header::kGeneve:  // RFC 8926 §3.4
      return layer.after(8 + size_t{4} * (bytes[0] & 0x3F),
                         header_of_ether_type(load_be16(&bytes[2])));
    case Header::kGtpU:
      return unwrap_gtp(layer);
    case Header::kL2tp:
      return unwrap_l2tp(layer);
    case Header::kTzsp:
      return unwrap_tzsp(layer);
    default:
      return {};
  }
}

}  // namespace dnscachesim::formats
