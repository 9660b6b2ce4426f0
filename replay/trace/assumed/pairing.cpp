#include "replay/trace/assumed/pairing.h"

#include "cache/base/split_mix.h"
#include "cache/key.h"

namespace dnscachesim::replay {
namespace {

// Resolvers give up on a query after about this long.
constexpr int64_t kWindowNs = 10 * formats::kNanosPerSecond;
constexpr size_t kMostRemembered = size_t{1} << 19;

constexpr int kQuery = 1, kReply = -1;

uint64_t pairing_key_of(const formats::Event& event) {
  const uint8_t* client = event.client.octets.data();
  const uint64_t network = mix_bits(load_native<uint64_t>(client)) + event.message.qtype();
  return cache::stable_hash(event.message.qname().bytes()) ^
         mix_bits(mix_bits(network) + load_native<uint64_t>(client + 8));
}

}  // namespace

[[gnu::flatten]] bool Pairing::is_lookup(const formats::Event& event) {
  const int sign = event.message.is_response() ? kReply : kQuery;
  if (sign == kReply) {
    unanswered_since_ns_.reset();
  } else if (paired_) {
    unanswered_since_ns_ = unanswered_since_ns_.value_or(event.time_ns);
    paired_ = event.time_ns - *unanswered_since_ns_ <= kWindowNs;
  }
  if (!balances_.empty() &&
      (event.time_ns - indexed_at_ns_ > kWindowNs || balances_.size() > 2 * kMostRemembered)) {
    balances_ = {};
  }
  return paired_ ? is_lookup_while_paired(event, sign) : is_lookup_while_unpaired(event, sign);
}

bool Pairing::is_lookup_while_unpaired(const formats::Event& event, int sign) {
  while (!recent_.empty() && (event.time_ns - recent_.front().time_ns > kWindowNs ||
                              recent_.size() == kMostRemembered)) {
    recent_.pop_front();
  }
  if (sign != recent_sign_) index_recent(event.time_ns);
  recent_sign_ = sign;
  const uint64_t exchange = pairing_key_of(event);
  const auto found = balances_.empty() ? balances_.end() : balances_.find(exchange);
  if (found == balances_.end() || found->second * sign >= 0) {
    recent_.push_back({event.time_ns, exchange});
    return true;
  }
  found->second += sign;
  index_recent(event.time_ns);
  paired_ = true;
  unanswered_since_ns_.reset();
  return false;
}

// An exchange that still owes a reply stays with its queries, so that no reply cancels a lookup
// that was never counted.
bool Pairing::is_lookup_while_paired(const formats::Event& event, int sign) {
  const auto found = balances_.empty() ? balances_.end() : balances_.find(pairing_key_of(event));
  if (found == balances_.end() || found->second <= 0) return sign == kReply;
  found->second += sign;
  return sign == kQuery;
}

void Pairing::index_recent(int64_t now_ns) {
  if (balances_.empty()) indexed_at_ns_ = now_ns;
  for (const Counted& counted : recent_) balances_[counted.exchange] += recent_sign_;
  recent_.clear();
}

}  // namespace dnscachesim::replay
