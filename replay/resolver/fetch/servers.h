// The upstream servers, as one resolver finds them.
#pragma once

#include "cache/hash_table.h"
#include "replay/resolver/fetch/site.h"
#include "replay/resolver/model/model.h"

namespace dnscachesim::replay {

/// A server answers every query that is sent outside an outage, and none that is sent inside one.
class Servers {
 public:
  /// Both outlive it.
  Servers(Site& site, const Model& model)
      : site_(site),
        rules_(model.retries),
        spreads_queries_(model.recursion && model.recursion->spreads_queries),
        numbers_(model.seed) {}

  /// Sends the query, or joins the same one. Empty if it has given up on all of the zone's servers.
  std::optional<Exchange> send(const UpstreamQuery& query, Instant now);
  /// The same with no choice, as for an exchange that `is_sent_again`.
  Exchange send_to(cache::KeyHash server, const UpstreamQuery& query, Instant now);
  /// At the end of an exchange.
  void close(const Exchange& exchange, Micros round_trip);
  void forget_all();

 private:
  // RFC 6298 §2 and §5.
  struct Timer {
    Micros smoothed;
    Micros variation;
    Micros timeout;
    Micros first_loss;  // 0 if none
    Micros blocked_until;
    uint32_t losses;
  };

  void note_answer(Timer& timer, Micros round_trip) const;
  void note_loss(Timer& timer, const Exchange& exchange) const;
  std::optional<cache::KeyHash> choose_server(const UpstreamQuery& query, Micros now);
  bool backs_off() const { return rules_.longest_timeout > rules_.timeout; }
  Micros timeout_of(cache::KeyHash server) const;

  Site& site_;
  const RetryRules& rules_;
  bool spreads_queries_;
  SplitMix numbers_;
  cache::HashTable<Exchange> under_way_;
  cache::HashTable<Timer> timers_;  // only around an outage, where they matter
};

}  // namespace dnscachesim::replay
