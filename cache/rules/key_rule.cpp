#include "cache/rules/key_rule.h"

namespace dnscachesim::cache {
namespace {

using wire::ClientSubnet;

bool is_authenticated(const wire::Message& message, KeyRule::Cd rule) {
  const bool splits = rule == KeyRule::Cd::kSplits ||
                      (rule == KeyRule::Cd::kSplitsAaaa && message.qtype() == wire::type::kAaaa);
  return !splits || !message.has_flag(wire::flag::kCheckingDisabled);
}

Bytes ecs_tag(const wire::Message& message, EcsRule rule, Bytes address, TagBuffer& out) {
  using Mode = EcsRule::Mode;
  if (rule.mode == Mode::kOff || (rule.mode != Mode::kPrefix && message.options().empty()))
    return {};
  std::optional<ClientSubnet> subnet = message.client_subnet();
  if (rule.mode != Mode::kPrefix) {
    if (!subnet) return {};
    return subnet_tag(
        *subnet, rule.mode == Mode::kScope ? subnet->scope_prefix : subnet->source_prefix, out);
  }
  if (!subnet) {
    subnet = {.family = address.size() == 4 ? ClientSubnet::kIpv4 : ClientSubnet::kIpv6,
              .source_prefix = static_cast<uint8_t>(8 * address.size())};
    put_bytes(subnet->address.data(), address);
  }
  const bool is_ipv4 = subnet->family == ClientSubnet::kIpv4;
  return subnet_tag(*subnet, is_ipv4 ? rule.ipv4_prefix : rule.ipv6_prefix, out);
}

// 0 for the commonest kind of query, which then needs no tag.
uint8_t variant_of(const wire::Message& message, const KeyRule& rule, const QueryOrigin& origin) {
  unsigned variant = rule.dnssec_ok && message.dnssec_ok() ? 1 : 0;
  if (rule.whole_packet) {
    variant |= (message.has_edns() ? 2 : 0) |
               (message.has_flag(wire::flag::kRecursionDesired) ? 0 : 4) | (origin.is_tcp ? 8 : 0) |
               (origin.has_ad_bit ? 16 : 0);
  }
  return static_cast<uint8_t>(variant);
}

}  // namespace

KeyFields key_fields_of(const wire::Message& message, TagBuffer& tag, const KeyRule& rule,
                        const QueryOrigin& origin) {
  size_t size = ecs_tag(message, rule.ecs, origin.address, tag).size();
  if (const uint8_t variant = variant_of(message, rule, origin); variant != 0)
    tag[size++] = variant;
  return {message.qname(), message.qtype(), message.qclass(),
          is_authenticated(message, rule.checking_disabled), Bytes(tag).first(size)};
}

Bytes subnet_tag(const ClientSubnet& subnet, uint8_t prefix, TagBuffer& out) {
  const ClientSubnet network = subnet.cut_to(prefix);
  if (network.source_prefix == 0) return {};
  out[0] = network.family;
  out[1] = network.source_prefix;
  return {out.data(), put_bytes(&out[2], network.significant_bytes())};
}

}  // namespace dnscachesim::cache
