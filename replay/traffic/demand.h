// The stream that experiments consume: one response per lookup, on a clock that never runs back.
#pragma once

#include <span>

#include "cache/key.h"
#include "formats/event.h"

namespace dnscachesim::replay {

/// All that a hit needs to know of the commonest response: one RRset, with no CD bit or subnet.
struct PlainAnswer {
  cache::Key key;  ///< with no bytes if the response is not known to be plain
  uint32_t ttl = 0;
  uint16_t qtype = 0;
  formats::Transport transport = formats::Transport::kUnknown;
};

struct Demand {
  /// A response to a QUERY, with a question, and not a zone transfer.
  const formats::Event* event = nullptr;
  /// Whole seconds of capture time since the second of the first lookup.
  uint32_t second = 0;
  /// The response was built for a log that has no TTLs: all of its TTLs are the assumed one.
  bool ttl_is_assumed = false;
  PlainAnswer plain;

  bool is_plain() const { return !plain.key.bytes().empty(); }
};

using DemandBatch = std::span<const Demand>;

}  // namespace dnscachesim::replay
