// The stream that experiments consume: one response per lookup, on a clock that never runs back.
#pragma once

#include <span>

#include "cache/base/preload.h"
#include "cache/key.h"
#include "formats/event.h"

namespace dnscachesim::replay {

struct RrsetList;

/// Writes at most `cache::kMaxKeySize` bytes to `out`.
inline Bytes encode_question(const wire::Message& message, uint8_t* out) {
  return cache::encode_key({message.qname(), message.qtype(), message.qclass()}, out);
}

/// Says all that a hit needs, so that the response's bytes are read again only for a miss.
/// `TtlRecovery` sets what concerns the zone and the outline.
struct alignas(kCacheLine) Lookup {
  /// `response` answers a QUERY, has a question, and is not a zone transfer. `key` is what
  /// `encode_question` gave for it.
  Lookup(const formats::Event& response, Bytes key)
      : question(key, response.message.qname().size()),
        has_plain_key(!response.message.has_flag(wire::flag::kCheckingDisabled) &&
                      (response.message.options().empty() || !response.message.client_subnet())),
        came_over_udp(response.transport == formats::Transport::kUdp),
        event(response) {}

  void preload_response() const {
    const Bytes message = event.message.bytes();
    for (size_t at = 0; at < message.size() + kCacheLine / 2; at += 2 * kCacheLine)
      preload_lines<2>(message.data(), wire::kHeaderSize + at);
  }

  [[no_unique_address]] cache::Key question;  ///< of the name, type and class alone
  bool has_plain_key;                         ///< there is no CD bit or client subnet
  bool came_over_udp;
  /// The response was built for a log that has no TTLs: all of its TTLs are the assumed one.
  bool ttl_is_assumed = false;
  bool ttl_was_lowered : 1 = false;  ///< by the zone, as this very response shows
  bool looks_new : 1 = false;        ///< a hint: one of its RRsets has no past
  bool has_outline = false;          ///< so that a plain hit reads one cache line of this
  /// Whole seconds of capture time since the second of the first lookup.
  uint32_t second = 0;
  uint32_t zone_lifetime = 0;  ///< the least of the TTLs that the zones set
  formats::Event event;
  /// Of any response but the commonest, which is one whole RRset that answers the question.
  const RrsetList* outline = nullptr;
};
static_assert(sizeof(Lookup) == 2 * kCacheLine);

using LookupBatch = std::span<const Lookup>;

}  // namespace dnscachesim::replay
