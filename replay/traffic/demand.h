// The stream that experiments consume: one response per lookup, on a clock that never runs back.
#pragma once

#include <span>

#include "formats/event.h"

namespace dnscachesim::replay {

struct Demand {
  /// A response to a QUERY, with a question, and not a zone transfer.
  const formats::Event* event = nullptr;
  /// Whole seconds of capture time since the second of the first lookup.
  uint32_t second = 0;
  /// The response was built for a log that has no TTLs: all of its TTLs are the assumed one.
  bool ttl_is_assumed = false;
};

using DemandBatch = std::span<const Demand>;

}  // namespace dnscachesim::replay
