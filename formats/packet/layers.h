// Link layers and tunnels: every header that can stand in front of an IP packet.
#pragma once

#include "cache/base/bytes.h"

namespace dnscachesim::formats {

enum class Header : uint8_t {
  kIpv4,
  kIpv6,
  // Dead ends
  kNotIp,
  kMalformed,
  kUnknownLink,
  // Link layers
  kEthernet,
  kRawIp,
  kLoopback,
  kLinuxCooked,
  kLinuxCooked2,
  kNflog,
  kPflog,
  kPktap,
  kPpi,
  kRadiotap,
  kWifi,
  kCiscoHdlc,
  // Shims
  kVlan,
  kProviderBridge,
  kSnap,
  kPppoe,
  kPpp,
  kMpls,
  // Tunnels
  kGre,
  kErspan2,
  kErspan3,
  kEtherIp,
  kVxlan,
  kGeneve,
  kGtpU,
  kL2tp,
  kTzsp,
};

/// Bytes that begin with a header of a known kind.
struct Layer {
  Header header = Header::kNotIp;
  Bytes bytes;

  /// What follows the first `size` bytes, if there are as many.
  Layer after(size_t size, Header inner) const {
    return size <= bytes.size() ? Layer{inner, bytes.subspan(size)} : Layer{Header::kMalformed};
  }
};

constexpr Layer kMalformed{Header::kMalformed};

constexpr size_t kEthernetHeaderSize = 14, kTcpHeaderSize = 20;
constexpr uint16_t kEtherTypeIpv4 = 0x0800, kEtherTypeIpv6 = 0x86DD;

/// `link_type` is a LINKTYPE_ value, as files hold.
Header header_of_link(uint32_t link_type);
Header header_of_ether_type(uint16_t type);
/// These two give `kNotIp` for what is no tunnel.
Header header_of_ip_protocol(uint8_t protocol);
Header header_of_udp_port(uint16_t port);

/// Removes one header, of a link layer, shim or tunnel.
Layer unwrap(Layer layer);
Layer unwrap_tunnel(Layer layer);

}  // namespace dnscachesim::formats
