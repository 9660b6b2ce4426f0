// What a resolver makes of a query.
#pragma once

#include "replay/resolver/model/observer.h"

namespace dnscachesim::replay {

struct Fetch;

/// Of the cached entries that answered a query.
struct Served {
  bool is_whole = false;      ///< they were all that it needed
  bool lacks_proofs = false;  ///< one of them has no DNSSEC records
  bool is_past_ttl = false;   ///< the rest only with `Model::needs_metadata`
  bool is_assumed = false;    ///< one of them is
  bool has_alias = false;
  uint32_t digest = 0;  ///< the sum of theirs
};

struct Reply {
  enum class Source : uint8_t {
    kCache,
    kStaleCache,
    kRebuilt,  ///< from shared RRsets: a miss that waits for nothing
    kJoinedFetch,
    kFetch,
  };

  Source source = Source::kCache;
  uint8_t depth = 0;  ///< how many caches it has passed through
  bool is_failure = false;
  bool is_missing = false;  ///< such a failure is no SERVFAIL, but no response at all
  Served served;
  Fetch* awaited =
      nullptr;  ///< the reply comes when this ends, and only then is `is_failure` known

  bool is_hit() const { return source <= Source::kStaleCache; }
};

}  // namespace dnscachesim::replay
