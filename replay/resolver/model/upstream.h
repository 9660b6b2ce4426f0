// Where a resolver turns on a miss.
#pragma once

#include "replay/resolver/model/answer.h"
#include "replay/resolver/model/query.h"

namespace dnscachesim::replay {

/// Of the cached entries that answered a query.
struct Served {
  bool is_whole = false;      ///< they were all that it needed
  bool lacks_proofs = false;  ///< one of them has no DNSSEC records
  bool is_past_ttl = false;   ///< these two only with `Model::needs_metadata`
  uint32_t digest = 0;        ///< the sum of theirs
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
  bool is_failure = false;
  Micros ready{};
  Served served;
  /// Only an upstream's reply has it. Its lifetimes count from `ready`.
  Answer answer;

  bool is_hit() const { return source <= Source::kStaleCache; }
};

/// Answers last until the next call.
class Upstream {
 public:
  virtual ~Upstream() = default;

  /// `link` is the query's own key, or the one that cached aliases have led to. The answer starts
  /// there if it can.
  virtual Reply fetch(const Query& query, const cache::Key& link) = 0;

  /// The whole answer, for a resolver that has it at hand although the simulation does not. This
  /// takes no time and is no fetch.
  virtual Answer recall(const Query& query) = 0;
};

}  // namespace dnscachesim::replay
