// Link types are defined at https://www.tcpdump.org/linktypes.html.
#include "formats/packet/layers.h"

namespace dnscachesim::formats {
namespace {

size_t load_le16(const uint8_t* at) {
  return size_t{at[1]} << 8 | at[0];
}

size_t round_up_to_4(size_t size) {
  return (size + 3) & ~size_t{3};
}

// For a header of `size` bytes that holds an EtherType at `type_at`.
Layer by_ether_type(Layer layer, size_t type_at, size_t size) {
  if (layer.bytes.size() < size) return kMalformed;
  return layer.after(size, header_of_ether_type(load_be16(&layer.bytes[type_at])));
}

Layer by_ip_version(Layer layer) {
  if (layer.bytes.empty()) return kMalformed;
  const int version = layer.bytes[0] >> 4;
  return {version == 4   ? Header::kIpv4
          : version == 6 ? Header::kIpv6
                         : Header::kNotIp,
          layer.bytes};
}

// Attributes follow the header, in the byte order of the capturing machine.
Layer unwrap_nflog(Layer layer) {
  constexpr size_t kPayloadAttribute = 9;
  const Bytes bytes = layer.bytes;
  for (size_t at = 4; at + 4 <= bytes.size();) {
    const bool little_endian = (bytes[at + 2] & 0x3F) != 0;  // types are small, and never 0
    const size_t size = little_endian ? load_le16(&bytes[at]) : load_be16(&bytes[at]);
    if (bytes[at + (little_endian ? 2 : 3)] == kPayloadAttribute)
      return layer.after(at + 4, Header::kRawIp);
    if (size < 4) return kMalformed;
    at += round_up_to_4(size);
  }
  return {};
}

// IEEE 802.11-2020 §9.3.2.1.
Layer unwrap_wifi(Layer layer) {
  constexpr size_t kShortestHeader = 24;
  if (layer.bytes.size() < kShortestHeader) return {};  // a control frame
  const uint8_t kind = layer.bytes[0];
  const uint8_t flags = layer.bytes[1];
  const bool is_data = (kind & 0x4C) == 0x08;
  const bool is_encrypted = (flags & 0x40) != 0;
  if (!is_data || is_encrypted) return {};
  size_t size = kShortestHeader + ((flags & 0x03) == 0x03 ? 6 : 0);  // a fourth address
  if ((kind & 0x80) != 0) size += (flags & 0x80) != 0 ? 6 : 2;       // QoS and HT control
  // Some drivers pad the header to four bytes.
  if (size < layer.bytes.size() && layer.bytes[size] != 0xAA) size = round_up_to_4(size);
  return layer.after(size, Header::kSnap);
}

// RFC 1661 §2, with or without the address and control bytes of RFC 1662.
Layer unwrap_ppp(Layer layer) {
  if (as_text(layer.bytes).starts_with("\xFF\x03")) layer.bytes = layer.bytes.subspan(2);
  if (layer.bytes.size() < 2) return kMalformed;
  const size_t size = layer.bytes[0] % 2 == 1 ? 1 : 2;
  switch (size == 1 ? layer.bytes[0] : load_be16(layer.bytes.data())) {
    case 0x0021:
      return layer.after(size, Header::kIpv4);
    case 0x0057:
      return layer.after(size, Header::kIpv6);
    case 0x0281:
      return layer.after(size, Header::kMpls);
    default:
      return {};
  }
}

// RFC 3032. Nothing names the payload, so its first four bits have to (RFC 4928).
Layer unwrap_mpls(Layer layer) {
  if (layer.bytes.size() < 5) return kMalformed;
  const bool is_last_label = (layer.bytes[2] & 1) != 0;
  if (!is_last_label) return layer.after(4, Header::kMpls);
  const int version = layer.bytes[4] >> 4;
  if (version == 4 || version == 6) return layer.after(4, Header::kRawIp);
  const bool has_control_word = layer.bytes.size() > 5 && load_be16(&layer.bytes[4]) == 0;
  return layer.after(has_control_word ? 8 : 4, Header::kEthernet);
}

// For a little-endian header that holds its own length and the link type of what follows.
Layer by_link_type(Layer layer, size_t length_at, size_t link_at) {
  if (layer.bytes.size() < link_at + 4) return kMalformed;
  const Header inner = header_of_link(static_cast<uint32_t>(load_le16(&layer.bytes[link_at])));
  return layer.after(load_le16(&layer.bytes[length_at]),
                     inner == Header::kUnknownLink ? Header::kNotIp : inner);
}

}  // namespace

Header header_of_link(uint32_t link_type) {
  switch (link_type) {
    case 0:
    case 108:
      return Header::kLoopback;
    case 1:
      return Header::kEthernet;
    case 9:
    case 50:
      return Header::kPpp;
    case 12:
    case 14:
    case 101:
    case 228:
    case 229:
      return Header::kRawIp;
    case 51:
      return Header::kPppoe;
    case 104:
      return Header::kCiscoHdlc;
    case 105:
      return Header::kWifi;
    case 113:
      return Header::kLinuxCooked;
    case 117:
      return Header::kPflog;
    case 127:
      return Header::kRadiotap;
    case 149:
    case 258:
      return Header::kPktap;
    case 192:
      return Header::kPpi;
    case 239:
      return Header::kNflog;
    case 276:
      return Header::kLinuxCooked2;
    default:
      return Header::kUnknownLink;
  }
}

Header header_of_ether_type(uint16_t type) {
  constexpr uint16_t kLongestFrame = 1500;  // up to here the field is a length (IEEE 802.3)
  switch (type) {
    case kEtherTypeIpv4:
      return Header::kIpv4;
    case kEtherTypeIpv6:
      return Header::kIpv6;
    case 0x8100:
    case 0x88A8:
    case 0x9100:
    case 0x9200:
      return Header::kVlan;
    case 0x88E7:
      return Header::kProviderBridge;
    case 0x8847:
    case 0x8848:
      return Header::kMpls;
    case 0x8864:
      return Header::kPppoe;
    case 0x880B:
      return Header::kPpp;
    case 0x6558:
      return Header::kEthernet;
    case 0x88BE:
      return Header::kErspan2;
    case 0x22EB:
      return Header::kErspan3;
    default:
      return type <= kLongestFrame ? Header::kSnap : Header::kNotIp;
  }
}

Layer unwrap(Layer layer) {
  const Bytes bytes = layer.bytes;
  switch (layer.header) {
    case Header::kEthernet:
      return by_ether_type(layer, 12, kEthernetHeaderSize);
    case Header::kLinuxCooked:
      return by_ether_type(layer, 14, 16);
    case Header::kLinuxCooked2:
      return by_ether_type(layer, 0, 20);
    case Header::kCiscoHdlc:
    case Header::kVlan:
      return by_ether_type(layer, 2, 4);
    case Header::kRawIp:
      return by_ip_version(layer);
    case Header::kLoopback:  // its address family differs by system and byte order
      return layer.after(4, Header::kRawIp);
    case Header::kNflog:
      return unwrap_nflog(layer);
    case Header::kPflog:
      return bytes.empty() ? kMalformed : layer.after(round_up_to_4(bytes[0]), Header::kRawIp);
    case Header::kPktap:
      return by_link_type(layer, 0, 8);
    case Header::kPpi:
      return by_link_type(layer, 2, 4);
    case Header::kRadiotap:
      return bytes.size() < 4 ? kMalformed : layer.after(load_le16(&bytes[2]), Header::kWifi);
    case Header::kWifi:
      return unwrap_wifi(layer);
    case Header::kProviderBridge:
      return layer.after(4, Header::kEthernet);
    case Header::kSnap:
      return as_text(bytes).starts_with("\xAA\xAA\x03") ? by_ether_type(layer, 6, 8) : Layer{};
    case Header::kPppoe:
      return layer.after(6, Header::kPpp);
    case Header::kPpp:
      return unwrap_ppp(layer);
    case Header::kMpls:
      return unwrap_mpls(layer);
    default:
      return unwrap_tunnel(layer);
  }
}

}  // namespace dnscachesim::formats
