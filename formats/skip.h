// Why a packet, frame, line or message did not become a lookup.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace dnscachesim::formats {

/// In the order of `kSkipNames`.
enum class Skip : uint8_t {
  // Packets
  kFiltered,
  kUnknownLinkType,
  kNotIp,
  kNotUdpOrTcp,
  kOtherPort,
  kMalformedPacket,
  kCutBySnapLength,
  kNestedTooDeep,
  kIncompleteFragments,
  kTcpControl,
  kTcpRetransmission,
  kTcpIncomplete,
  // Frames and lines
  kOversized,
  kMalformedFrame,
  kNoDnsMessage,
  kOtherIdentity,
  kUnrelatedLine,
  kMalformedLine,
  kNoTime,
  kLocalAnswer,
  kHiddenName,
  // Messages
  kMalformedDns,
  kOutsideTimeRange,
  kUpstream,
  kAuthoritative,
  kOtherServer,
  kOtherOpcode,
  kZoneTransfer,
  kNoQuestion,
  kDuplicate,
};

inline constexpr auto kSkipNames = std::to_array<std::string_view>({
    "filtered",
    "unknown_link_type",
    "not_ip",
    "not_udp_or_tcp",
    "other_port",
    "malformed_packet",
    "cut_by_snap_length",
    "nested_too_deep",
    "incomplete_fragments",
    "tcp_control",
    "tcp_retransmission",
    "tcp_incomplete",
    "oversized",
    "malformed_frame",
    "no_dns_message",
    "other_identity",
    "unrelated_line",
    "malformed_line",
    "no_time",
    "local_answer",
    "hidden_name",
    "malformed_dns",
    "outside_time_range",
    "upstream",
    "authoritative",
    "other_server",
    "other_opcode",
    "zone_transfer",
    "no_question",
    "duplicate",
});
static_assert(kSkipNames.size() == static_cast<size_t>(Skip::kDuplicate) + 1);

class SkipCounts {
 public:
  void add(Skip reason, uint64_t count = 1) { counts_[static_cast<size_t>(reason)] += count; }
  void add(const SkipCounts& other) {
    for (size_t i = 0; i < counts_.size(); ++i) counts_[i] += other.counts_[i];
  }
  uint64_t operator[](Skip reason) const { return counts_[static_cast<size_t>(reason)]; }

  /// Calls `visit(name, count)` for each reason that occurred.
  template <typename Visitor>
  void for_each(Visitor visit) const {
    for (size_t i = 0; i < counts_.size(); ++i) {
      if (counts_[i] != 0) visit(kSkipNames[i], counts_[i]);
    }
  }

 private:
  std::array<uint64_t, kSkipNames.size()> counts_{};
};

}  // namespace dnscachesim::formats
