#include "replay/resolver/fetch/servers.h"

namespace dnscachesim::replay {
namespace {

// These are Unbound's.
constexpr Micros kLeastTimeout = std::chrono::milliseconds(50);
constexpr Micros kTimeoutBand = std::chrono::milliseconds(400);
constexpr Micros kTimerLifetime = std::chrono::seconds(900);

}  // namespace

std::optional<Exchange> Servers::send(const UpstreamQuery& query, Instant now) {
  const std::optional<cache::KeyHash> server = choose_server(query, now.exact);
  if (!server) return std::nullopt;
  Exchange exchange = send_to(*server, query, now);
  exchange.is_sent_again = exchange.is_lost && exchange.timeout < rules_.resends_below;
  return exchange;
}

Exchange Servers::send_to(cache::KeyHash server, const UpstreamQuery& query, Instant now) {
  const cache::KeyHash key =
      query.question != 0 ? mix_bits(query.question + server + query.zone) : 0;
  if (const Exchange* same = key != 0 ? under_way_.find(key) : nullptr) {
    if (same->ends > now.exact) return *same;
  }
  site_.tally.count_upstream_queries(now.second, 1);
  Exchange exchange{.ends = now.exact + query.round_trip,
                    .is_lost = site_.is_in_outage(now.exact),
                    .server = server,
                    .key = key};
  if (exchange.is_lost && rules_.timeout != Micros()) {
    exchange.timeout = timeout_of(server);
    exchange.ends = now.exact + exchange.timeout;
  }
  if (key != 0 && exchange.ends > now.exact) under_way_[key] = exchange;
  return exchange;
}

// The one with the least timeout, of those that are not blocked. Timeouts that are close count as
// equal.
std::optional<cache::KeyHash> Servers::choose_server(const UpstreamQuery& query, Micros now) {
  const uint64_t first = spreads_queries_ ? numbers_.below(query.servers) : 0;
  const uint64_t group = rules_.tells_zones_apart ? query.zone : query.run_by;
  const auto server_at = [&](uint64_t turn) {
    return mix_bits((group << 8 | (first + turn) % query.servers) + 1);
  };
  if (timers_.size() == 0) return server_at(0);
  std::optional<cache::KeyHash> best;
  for (uint64_t turn = 0; turn < query.servers; ++turn) {
    const cache::KeyHash server = server_at(turn);
    const Timer* timer = timers_.find(server);
    if (timer != nullptr && now < timer->blocked_until) continue;
    if (!best || timeout_of(server) + kTimeoutBand < timeout_of(*best)) best = server;
  }
  return best;
}

Micros Servers::timeout_of(cache::KeyHash server) const {
  const Timer* timer = timers_.find(server);
  return timer != nullptr ? timer->timeout : rules_.timeout;
}

void Servers::close(const Exchange& exchange, Micros round_trip) {
  const Exchange* same = under_way_.find(exchange.key);
  const bool is_first = same != nullptr && same->ends == exchange.ends;
  if (is_first) under_way_.erase(exchange.key);
  const bool has_joined = exchange.key != 0 && !is_first;
  const bool learns = backs_off() || rules_.most_losses != 0;
  if (!learns || exchange.is_sent_again || has_joined ||
      exchange.ends + kTimerLifetime < site_.outage_from)
    return;
  if (!exchange.is_lost && exchange.ends >= site_.outage_until) {
    timers_.erase(exchange.server);
    return;
  }
  Timer& timer = timers_[exchange.server];
  if (timer.timeout == Micros())
    timer = {.variation = rules_.timeout / 4, .timeout = rules_.timeout};
  if (exchange.is_lost) {
    note_loss(timer, exchange);
  } else if (backs_off()) {
    note_answer(timer, round_trip);
  }
}

void Servers::note_answer(Timer& timer, Micros round_trip) const {
  const Micros error = round_trip - timer.smoothed;
  timer.smoothed += error / 8;
  timer.variation += (std::chrono::abs(error) - timer.variation) / 4;
  timer.timeout =
      std::clamp(timer.smoothed + 4 * timer.variation, kLeastTimeout, rules_.longest_timeout);
}

// Queries that are lost together double the timeout only once.
void Servers::note_loss(Timer& timer, const Exchange& exchange) const {
  if (timer.first_loss == Micros() || exchange.ends >= timer.first_loss + rules_.blocks_for)
    timer.first_loss = exchange.ends;
  if (backs_off())
    timer.timeout = std::max(timer.timeout, std::min(2 * exchange.timeout, rules_.longest_timeout));
  if (rules_.most_losses != 0) {
    if (++timer.losses >= rules_.most_losses)
      timer.blocked_until = exchange.ends + rules_.blocks_for;
  } else if (timer.timeout == rules_.longest_timeout) {
    timer.blocked_until = timer.first_loss + rules_.blocks_for;
  }
}

void Servers::forget_all() {
  under_way_ = {};
  timers_ = {};
}

}  // namespace dnscachesim::replay
