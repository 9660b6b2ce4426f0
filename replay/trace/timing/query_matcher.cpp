#include "replay/trace/timing/query_matcher.h"

#include "replay/trace/lookup/lookup.h"
#include "replay/trace/sides/address_set.h"

namespace dnscachesim::replay {
namespace {

using formats::kNanosPerSecond;

constexpr int64_t kAbandonedAfterNs = 60 * kNanosPerSecond;
// In a flood that goes unanswered, all are forgotten when there are more.
constexpr size_t kMostOpen = 750'000;

cache::KeyHash exchange_of(const formats::Event& event) {
  cache::KeyBuffer bytes;
  const cache::Key question(encode_question(event.message, bytes.data()),
                            event.message.qname().size());
  return mix_bits(question.hash() + hash_exchange(event));
}

}  // namespace

void QueryMatcher::take(formats::Event& event) {
  has_fractions_ = has_fractions_ || event.time_ns % kNanosPerSecond != 0;
  if (!event.message.has_question() || event.stands_for_lookup) return;
  if (!event.message.is_response()) {
    remember(exchange_of(event), event);
    return;
  }
  if (open_.size() == 0) return;
  const cache::KeyHash exchange = exchange_of(event);
  const OpenQuery* query = open_.find(exchange);
  if (query == nullptr) return;
  const int64_t wait_ns = event.time_ns - query->time_ns;
  // Times in whole seconds say next to nothing of a wait.
  if (event.wait_micros == 0 && has_fractions_ && wait_ns <= kAbandonedAfterNs)
    event.wait_micros = formats::to_wait_micros(wait_ns);
  event.query_has_ad_bit = query->has_ad_bit;
  open_.erase(exchange);
}

// A client that repeats its query has been waiting since the first.
void QueryMatcher::remember(cache::KeyHash exchange, const formats::Event& query) {
  const auto is_abandoned = [&](const OpenQuery& open) {
    return query.time_ns - open.time_ns > kAbandonedAfterNs;
  };
  if (open_.size() >= prune_at_) {
    open_.erase_if(is_abandoned);
    if (2 * open_.size() > kMostOpen) open_ = {};
    prune_at_ = std::min(2 * open_.size() + 4096, kMostOpen);
  }
  const OpenQuery* earlier = open_.find(exchange);
  if (earlier != nullptr && !is_abandoned(*earlier)) return;
  open_[exchange] = {query.time_ns, query.message.has_flag(wire::flag::kAuthenticData)};
}

}  // namespace dnscachesim::replay
