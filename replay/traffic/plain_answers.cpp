#include "replay/traffic/plain_answers.h"

namespace dnscachesim::replay {
namespace {

bool is_plain(const formats::Event& event) {
  constexpr uint16_t kUnusualFlags = wire::flag::kTruncated | wire::flag::kCheckingDisabled;
  const wire::Message& response = event.message;
  return response.sole_rrset_ttl() && !response.has_flag(kUnusualFlags) &&
         response.rcode() == wire::rcode::kNoError && can_be_sole_rrset(response.qtype()) &&
         (response.options().empty() || !response.client_subnet());
}

}  // namespace

void PlainAnswers::mark(std::span<Demand> demands) {
  size_t used = 0;
  for (Demand& demand : demands) {
    if (used + cache::kMaxKeySize > keys_.size()) return;
    if (!is_plain(*demand.event)) continue;
    const wire::Message& response = demand.event->message;
    PlainAnswer& plain = demand.plain;
    plain.key.assign({response.qname(), response.qtype(), response.qclass()}, &keys_[used]);
    plain.ttl = response.sole_rrset_ttl().value_or(0);
    plain.qtype = response.qtype();
    plain.transport = demand.event->transport;
    used += plain.key.bytes().size();
  }
}

}  // namespace dnscachesim::replay
