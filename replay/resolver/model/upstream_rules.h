// How a resolver gets its answers, and what it does when they do not come.
#pragma once

#include "replay/trace/lookup/lookup.h"

namespace dnscachesim::replay {

/// The defaults are those of RFC 9156.
struct RecursionRules {
  bool minimises = true;
  uint16_t step_type = wire::type::kA;  ///< what a minimised query asks for
  bool minimises_type = false;         ///< the whole name, too, is first asked for with `step_type`
  bool reuses_steps = true;            ///< a step whose answer is cached is skipped
  bool stops_at_first_answer = false;  ///< the first step that is no referral is the last minimised
  /// A cached alias spares the query for its name, but not the minimised steps above it.
  bool minimises_above_aliases = false;
  bool root_denial_covers_tld = false;
  /// It asks any of a zone's servers, so identical queries go out as one only by chance.
  bool spreads_queries = false;
  /// Assumed, for each new delegation: queries for its name servers' addresses.
  uint8_t server_lookups = 0;
};

/// For queries that get no answer. The defaults ask once, and fail after the usual fetch time.
struct RetryRules {
  Micros timeout{};  ///< the first; 0: the time that an answer would have taken
  /// Above `timeout`: a server's timeout follows its answers, and each loss doubles it up to this.
  Micros longest_timeout{};
  uint8_t tries_per_server = 1;
  Micros deadline{};  ///< of a whole fetch; 0: none
  bool caches_failure = false;
  Micros discards_after{};  ///< one who has waited longer for lost queries gets no reply; 0: never

  Micros resends_below{};  ///< with a shorter timeout, each try is two queries
  /// A server gets no query for so long, after so many losses in a row. If that number is 0: once
  /// its timeout is the longest, and counted from its first loss.
  Micros blocks_for{};
  uint32_t most_losses = 0;
  bool tells_zones_apart = false;  ///< it keeps these for each server and zone

  uint32_t most_waiting = 0;  ///< fetches that clients wait for, in each thread; 0: no limit
  uint32_t threads = 1;
  /// At that limit, a new fetch ousts the oldest, if that is so old and not among the kept share.
  Micros ousts_after{};
  double kept_share = 0;
};

/// Times count from the first lookup.
struct Disruptions {
  struct Outage {
    Micros start{};
    Micros length{};
  };

  std::optional<Outage> outage;
  std::optional<Micros> restart;

  bool any() const { return outage || restart; }
};

}  // namespace dnscachesim::replay
