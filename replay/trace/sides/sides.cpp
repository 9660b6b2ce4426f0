#include "replay/trace/sides/sides.h"

#include <algorithm>

namespace dnscachesim::replay {
namespace {

using formats::Event;
using formats::Side;

// With an empty cache, a resolver may need dozens of upstream exchanges for one client's query.
constexpr uint64_t kMaxUpstreamPerLookup = 100;
// A server that is this much more authoritative than recursive only resolves for its own host.
constexpr uint64_t kMaxAuthoritativePerLookup = 10;

bool is_iterative_response(const wire::Message& message) {
  return message.is_response() && !message.has_flag(wire::flag::kRecursionDesired) &&
         !message.has_flag(wire::flag::kRecursionAvailable);
}

}  // namespace

void Sides::survey(std::span<const Event* const> events) {
  if (servers_.empty()) survey_packets(events);
  std::map<Side, uint64_t> lookups;
  bool client_side_is_stated = false;
  for (const Event* event : events) {
    if (!is_lookup(*event)) continue;
    const bool is_stated = event->side != Side::kUnknown;
    const Side side = !servers_.empty() ? classify_by_server(*event)
                      : is_stated       ? event->side
                                        : infer(*event);
    ++lookups[side];
    client_side_is_stated = client_side_is_stated || (is_stated && side == Side::kClient);
  }

  const uint64_t clients = lookups[Side::kClient];
  const uint64_t upstream = lookups[Side::kUpstream];
  const uint64_t authoritative = lookups[Side::kAuthoritative];
  const bool clients_are_strays = clients * kMaxUpstreamPerLookup < upstream ||
                                  clients * kMaxAuthoritativePerLookup < authoritative;
  if (client_side_is_stated || (clients > 0 && !clients_are_strays)) return;
  if (upstream + authoritative > 0) {
    replayed_ = upstream >= authoritative ? Side::kUpstream : Side::kAuthoritative;
  } else if (lookups[Side::kOther] > 0 && servers_.empty()) {
    replayed_ = Side::kOther;
  }
}

// A router may forward everything to a resolver, and answer it only about local names. A host that
// asks a resolver more than it answers it is none the less its client.
void Sides::find_resolvers(std::span<const Event* const> events) {
  const auto is_evidence = [](const Event& event) {
    return event.side == Side::kUnknown && recursed_for_another(event);
  };
  std::set<formats::Address> servers;
  for (const Event* event : events) {
    if (is_evidence(*event)) servers.insert(event->server);
  }
  std::map<std::pair<formats::Address, formats::Address>, uint64_t> counts;  // by server and client
  for (const Event* event : events) {
    if (!is_evidence(*event)) continue;
    if (servers.contains(event->client)) {
      ++counts[{event->server, event->client}];
    } else {
      resolvers_.insert(event->server);
    }
  }
  for (const auto& [link, count] : counts) {
    const auto back = counts.find({link.second, link.first});
    if (back == counts.end() || back->second < count) resolvers_.insert(link.first);
  }
}

void Sides::survey_packets(std::span<const Event* const> events) {
  find_resolvers(events);
  const bool has_several_servers = std::ranges::any_of(
      events, [&](const Event* event) { return event->server != events.front()->server; });
  AddressSet askers;
  for (const Event* event : events) {
    if (event->side != Side::kUnknown) continue;
    if (has_several_servers) forwarders_.observe(*event);
    if (is_iterative_response(event->message) && !resolvers_.contains(event->client)) {
      askers.insert(event->client);
      authorities_.insert(event->server);
    }
  }
  adopt_forwarders();
  if (askers.size() > authorities_.size()) iterative_side_ = Side::kAuthoritative;
}

Side Sides::infer_from_server(const Event& event) const {
  const wire::Message& message = event.message;
  if (message.has_flag(wire::flag::kRecursionDesired)) {
    const bool recurses =
        message.has_flag(wire::flag::kRecursionAvailable) || resolvers_.contains(event.server);
    return !recurses && authorities_.contains(event.server) ? Side::kAuthoritative : Side::kClient;
  }
  // A resolver answers a query without RD from its cache, unless it has the zone itself.
  const bool from_own_zone =
      is_iterative_response(message) && message.has_flag(wire::flag::kAuthoritative);
  if (resolvers_.contains(event.server) && !from_own_zone) return Side::kClient;
  return iterative_side_;
}

Side Sides::classify_by_server(const Event& event) const {
  if (std::ranges::find(servers_, event.server) == servers_.end()) return Side::kOther;
  return event.side == Side::kUnknown ? Side::kClient : event.side;
}

void Sides::resurvey(const Event& event) {
  forwarders_.observe(event);
  if (messages_ % kSurveyPeriod == kSurveyPeriod - 1) adopt_forwarders();
}

void Sides::adopt_forwarders() {
  const ForwarderSurvey::Findings findings = forwarders_.conclude();
  for (const formats::Address& address : findings.outgoing) outgoing_.insert(address);
  for (const formats::Address& address : findings.service) service_.insert(address);
}

}  // namespace dnscachesim::replay
