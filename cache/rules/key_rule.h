// Which queries share an entry.
#pragma once

#include "cache/key.h"
#include "cache/wire/message.h"

namespace dnscachesim::cache {

struct EcsRule {
  enum class Mode : uint8_t {
    kOff,
    kScope,   ///< the subnet cut to the response's scope
    kSource,  ///< the subnet as the client sent it
    kPrefix,  ///< the subnet, or else the client's address, cut to the lengths below
  };

  Mode mode = Mode::kScope;
  uint8_t ipv4_prefix = 24;
  uint8_t ipv6_prefix = 56;
};

/// What splits entries, beside name, type and class.
struct KeyRule {
  enum class Cd : uint8_t { kSplits, kSplitsAaaa, kIgnored };

  Cd checking_disabled = Cd::kSplits;
  bool dnssec_ok = false;
  bool whole_packet = false;  ///< RD, AD, the presence of EDNS, and whether it came over TCP
  EcsRule ecs;

  /// If not, a message with no CD bit and no client subnet has its question for its key.
  bool splits_plain_messages() const {
    return dnssec_ok || whole_packet || ecs.mode == EcsRule::Mode::kPrefix;
  }
};

/// What a response does not show of its query.
struct QueryOrigin {
  Bytes address;  ///< 4 or 16 bytes
  bool is_tcp = false;
  bool has_ad_bit = false;
};

using TagBuffer = std::array<uint8_t, kMaxTagSize>;

/// Of a message with a question. The tag is written to `tag`.
KeyFields key_fields_of(const wire::Message& message, TagBuffer& tag, const KeyRule& rule = {},
                        const QueryOrigin& origin = {});

/// Family, prefix length and network; empty for a prefix of 0, which serves all (RFC 7871 §7.3.1).
Bytes subnet_tag(const wire::ClientSubnet& subnet, uint8_t prefix, TagBuffer& out);

}  // namespace dnscachesim::cache
