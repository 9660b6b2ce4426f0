// What a resolver is asked.
#pragma once

#include "replay/trace/lookup/alias_chain.h"
#include "replay/trace/lookup/lookup.h"

namespace dnscachesim::replay {

struct Instant {
  Micros exact{};
  uint32_t second = 0;  ///< which is all that a cache knows

  static Instant at(Micros time) {
    return {time, static_cast<uint32_t>(time / std::chrono::seconds(1))};
  }
};

/// What the captured response showed. No cache is asked with any of it.
struct Observed {
  bool is_negative : 1 = false;    ///< for the statistics
  bool has_lower_ttl : 1 = false;  ///< these two correct what earlier responses had suggested
  bool has_proofs : 1 = false;
  bool looks_new : 1 = false;  ///< a hint for preloading
};

/// A lookup, under one model's key, on its way to one node.
struct Query {
  [[no_unique_address]] cache::Key key;
  bool is_retry = false;    ///< of a truncated response, whose fetch has brought the answer
  bool is_refresh = false;  ///< by a cache in front, for no client
  Observed observed;
  uint16_t type = 0;
  Instant asked;
  uint32_t fetch_micros = 0;  ///< for upstream to take
  uint16_t node = 0;
  uint16_t place = 0;  ///< in its batch
};

}  // namespace dnscachesim::replay
