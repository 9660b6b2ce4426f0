#include "formats/capture/live_filter.h"

#include "formats/packet/layers.h"

namespace dnscachesim::formats {
namespace {

// Only in these are the ports where BPF looks for them. Tags, fragments, extension headers and
// other protocols may hide DNS.
constexpr const char* kPlainTcpOrUdp =
    "((ip[9] == 6 or ip[9] == 17) and ip[6:2] & 0x3fff == 0) or ip6[6] == 6 or ip6[6] == 17";

// One question and the QR bit, for the warning of DNS on another port. A load past the end of a
// packet rejects it at once, so this is the last alternative.
constexpr const char* kLikeAResponse =
    "(udp[12:2] == 1 and udp[10] >= 0x80) or (ip6[6] == 17 and ip6[52:2] == 1 and ip6[50] >= 0x80)";

// On other links, libpcap cannot filter, or finds the IP header by other rules than ours.
bool has_plain_header(uint32_t link_type) {
  const Header header = header_of_link(link_type);
  return header == Header::kEthernet || header == Header::kLinuxCooked ||
         header == Header::kLinuxCooked2 || header == Header::kRawIp;
}

}  // namespace

std::string live_filter(const ReadOptions& options, uint32_t link_type) {
  if (!has_plain_header(link_type)) return options.filter;
  std::string filter = std::string("not (") + kPlainTcpOrUdp + ")";
  for (const uint16_t port : options.ports) filter += " or port " + std::to_string(port);
  for (uint16_t port = UINT16_MAX; port > 0; --port) {
    if (header_of_udp_port(port) != Header::kNotIp)
      filter += " or udp dst port " + std::to_string(port);
  }
  filter += std::string(" or ") + kLikeAResponse;
  // `vlan` and `mpls` move the offsets of all that follows them, so the user's part comes after.
  return options.filter.empty() ? filter : "(" + filter + ") and (" + options.filter + ")";
}

}  // namespace dnscachesim::formats
