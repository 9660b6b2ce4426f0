// An answer as a tier gets it from the cache behind: with the TTLs that that has left.
#pragma once

#include "replay/resolver/fetch/fetch.h"
#include "replay/resolver/pools/resolver_cache.h"

namespace dnscachesim::replay {

class RelayedAnswer {
 public:
  /// `answer` is by the `front` model. It stays as it is if the cache behind has not kept it. The
  /// result borrows from it, and lasts until the next call.
  Answer of(Answer answer, const Model& front, const Backing& backing, uint32_t now);

 private:
  bool read_ttls(const Backing& backing, uint32_t now);

  std::vector<uint32_t> ttls_;  // by link, or one for a whole message
  uint32_t zone_ttl_ = 0;       // the least, by the zones' own TTLs
  std::vector<AnswerPart> parts_;
};

}  // namespace dnscachesim::replay
