#include "replay/resolver/model/keying.h"

namespace dnscachesim::replay {
namespace {

using Tag = std::array<uint8_t, cache::kMaxTagSize>;

bool is_authenticated(const wire::Message& response, KeyRule::Cd rule) {
  const bool splits = rule == KeyRule::Cd::kSplits ||
                      (rule == KeyRule::Cd::kSplitsAaaa && response.qtype() == wire::type::kAaaa);
  return !splits || !response.has_flag(wire::flag::kCheckingDisabled);
}

Bytes subnet_tag(const formats::Event& event, EcsRule rule, cache::SubnetTag& out) {
  using Mode = EcsRule::Mode;
  if (rule.mode == Mode::kOff || (rule.mode != Mode::kPrefix && event.message.options().empty()))
    return {};
  std::optional<wire::ClientSubnet> subnet = event.message.client_subnet();
  if (rule.mode != Mode::kPrefix) {
    if (!subnet) return {};
    return cache::subnet_tag(
        *subnet, rule.mode == Mode::kScope ? subnet->scope_prefix : subnet->source_prefix, out);
  }
  if (!subnet) {
    const Bytes address = event.client.bytes();
    subnet = {
        .family = event.client.is_ipv4() ? wire::ClientSubnet::kIpv4 : wire::ClientSubnet::kIpv6,
        .source_prefix = static_cast<uint8_t>(8 * address.size())};
    put_bytes(subnet->address.data(), address);
  }
  const bool is_ipv4 = subnet->family == wire::ClientSubnet::kIpv4;
  return cache::subnet_tag(*subnet, is_ipv4 ? rule.ipv4_prefix : rule.ipv6_prefix, out);
}

// 0 for the commonest kind of query, which then needs no tag.
uint8_t query_variant(const formats::Event& event, KeyRule rule) {
  const wire::Message& response = event.message;
  unsigned variant = rule.dnssec_ok && response.dnssec_ok() ? 1 : 0;
  if (rule.whole_packet) {
    variant |= (response.has_edns() ? 2 : 0) |
               (response.has_flag(wire::flag::kRecursionDesired) ? 0 : 4) |
               (event.transport == formats::Transport::kStream ? 8 : 0);
  }
  return static_cast<uint8_t>(variant);
}

}  // namespace

const cache::Key& key_for(const Lookup& demand, const Model& model, OwnedKey& room) {
  const wire::Message& response = demand.event.message;
  cache::SubnetTag subnet;
  cache::KeyFields fields{demand.question.name(), response.qtype(), response.qclass(),
                          is_authenticated(response, model.key.checking_disabled),
                          subnet_tag(demand.event, model.ecs, subnet)};
  Tag tag;
  if (const uint8_t variant = query_variant(demand.event, model.key); variant != 0) {
    uint8_t* end = put_bytes(tag.data(), fields.tag);
    *end++ = variant;
    fields.tag = {tag.data(), end};
  }
  if (fields.authenticated && fields.tag.empty()) return demand.question;
  room.key = cache::Key::encode(fields, room.bytes.data());
  return room.key;
}

}  // namespace dnscachesim::replay
