// Tells a resolver's clients from its upstream servers, and chooses the side to replay.
#pragma once

#include <span>

#include "replay/trace/sides/address_set.h"
#include "replay/trace/sides/forwarder_survey.h"

namespace dnscachesim::replay {

inline bool is_lookup(const formats::Event& event) {
  return event.message.is_response() || event.stands_for_lookup;
}

/// dnstap and logs state the side. For packets:
/// - a host that recurses for others is a resolver, and what it asks of others is upstream;
/// - so is what a forwarder asks from its outgoing address (see `ForwarderSurvey`);
/// - iterative exchanges are upstream, or authoritative if they have more askers than servers;
/// - the rest is client traffic.
class Sides {
 public:
  /// With `servers`, the clients of those are the client side, and nothing is inferred.
  explicit Sides(std::vector<formats::Address> servers) : servers_(std::move(servers)) {}

  /// Looks over the start of the stream, before `classify` is given any of it.
  void survey(std::span<const formats::Event* const> events);

  /// Takes each message in order, and goes on learning.
  formats::Side classify(const formats::Event& event) {
    if (!servers_.empty()) return classify_by_server(event);
    if (event.side != formats::Side::kUnknown) {
      // Where the input states a client side, that is replayed from its first response on.
      if (event.side == formats::Side::kClient && is_lookup(event)) replayed_ = event.side;
      return event.side;
    }
    if (++messages_ % kSurveyPeriod >= kSurveyPeriod - kLaterSurveySize) resurvey(event);
    const formats::Side side = infer(event);
    if (side == formats::Side::kClient && event.server != last_resolver_ &&
        recursed_for_another(event)) {
      last_resolver_ = event.server;
      resolvers_.insert(event.server);
    }
    return side;
  }

  /// The client side, unless the start of the stream has next to none of it.
  formats::Side replayed() const { return replayed_; }

 private:
  // Forwarders that appear late are found by sampling the end of each period.
  static constexpr uint64_t kSurveyPeriod = uint64_t{1} << 20;
  static constexpr uint64_t kLaterSurveySize = 4096;

  static bool recursed_for_another(const formats::Event& event) {
    constexpr uint16_t kRecursed =
        wire::flag::kResponse | wire::flag::kRecursionDesired | wire::flag::kRecursionAvailable;
    return (event.message.flags() & kRecursed) == kRecursed && event.server != event.client;
  }

  formats::Side infer(const formats::Event& event) const {
    if (resolvers_.contains(event.client) && event.client != event.server)
      return formats::Side::kUpstream;
    if (outgoing_.size() > 0 && outgoing_.contains(event.client) &&
        !service_.contains(event.server))
      return formats::Side::kUpstream;
    const bool is_plainly_recursive = event.message.has_flag(wire::flag::kRecursionDesired) &&
                                      iterative_side_ == formats::Side::kUpstream;
    return is_plainly_recursive ? formats::Side::kClient : infer_from_server(event);
  }

  formats::Side infer_from_server(const formats::Event& event) const;
  formats::Side classify_by_server(const formats::Event& event) const;
  void find_resolvers(std::span<const formats::Event* const> events);
  void survey_packets(std::span<const formats::Event* const> events);
  void resurvey(const formats::Event& event);
  void adopt_forwarders();

  std::vector<formats::Address> servers_;
  AddressSet resolvers_;
  formats::Address last_resolver_;
  AddressSet outgoing_;
  AddressSet service_;
  AddressSet authorities_;
  ForwarderSurvey forwarders_;
  uint64_t messages_ = 0;
  formats::Side iterative_side_ = formats::Side::kUpstream;
  formats::Side replayed_ = formats::Side::kClient;
};

}  // namespace dnscachesim::replay
