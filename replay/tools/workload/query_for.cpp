#include "replay/tools/workload/query_for.h"

namespace dnscachesim::replay {

Bytes query_for(const wire::Message& response, SubnetScope scope, wire::MessageBuilder& builder,
                bool has_ad_bit) {
  constexpr uint16_t kEchoed = wire::flag::kRecursionDesired | wire::flag::kCheckingDisabled;
  builder.begin(response.id(),
                (response.flags() & kEchoed) | (has_ad_bit ? wire::flag::kAuthenticData : 0));
  builder.add_question(response.qname(), response.qtype(), response.qclass());
  if (response.has_edns()) builder.add_opt(response.udp_size(), response.dnssec_ok());
  if (std::optional<wire::ClientSubnet> subnet = response.client_subnet()) {
    if (scope == SubnetScope::kCleared) subnet->scope_prefix = 0;
    std::array<uint8_t, wire::ClientSubnet::kMaxOptionSize> option{};
    builder.add_option(wire::option::kClientSubnet, subnet->write(option.data()));
  }
  return builder.bytes();
}

}  // namespace dnscachesim::replay
