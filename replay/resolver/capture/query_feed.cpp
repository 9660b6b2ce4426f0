#include "replay/resolver/capture/query_feed.h"

namespace dnscachesim::replay {
namespace {

[[gnu::noinline]] const cache::Key& key_by_rule(const Lookup& lookup, const cache::KeyRule& rule,
                                                KeyRoom& room) {
  const formats::Event& event = lookup.event;
  // dnsdist, whose key this is, forwards DoH over UDP, and files the response with those of UDP.
  const cache::QueryOrigin origin{.address = event.client.bytes(),
                                  .is_tcp = event.transport == formats::Transport::kStream,
                                  .has_ad_bit = event.query_has_ad_bit};
  cache::TagBuffer tag;
  const cache::KeyFields fields = cache::key_fields_of(event.message, tag, rule, origin);
  if (fields.authenticated && fields.tag.empty()) return lookup.question;
  return room.key = cache::Key::encode(fields, room.bytes.data());
}

// Another core may have written the lookups, their keys and summaries.
void preload(const Lookup& current, const Lookup* end) {
  constexpr ptrdiff_t kAhead = 12;
  preload_line(&current, 2 * kAhead * sizeof(Lookup));
  if (end - &current <= kAhead) return;
  const Lookup& coming = (&current)[kAhead];
  preload_line(coming.question.bytes().data(), kCacheLine);
  preload_line(&coming, coming.has_summary ? kCacheLine : 0);  // where `summary` is
}

}  // namespace

const cache::Key& key_of(const Lookup& lookup, const cache::KeyRule& rule, KeyRoom& room) {
  return lookup.has_plain_key && !rule.splits_plain_messages() ? lookup.question
                                                               : key_by_rule(lookup, rule, room);
}

QueryFeed::QueryFeed(const Model& model, const cache::LayoutInfo* sized_in)
    : key_rule_(model.key),
      fetch_time_(model.fetch_time),
      reads_every_answer_(sized_in != nullptr),
      splitter_(model, sized_in),
      router_(model) {}

[[gnu::flatten]] void QueryFeed::take(LookupBatch lookups) {
  lookups_ = lookups;
  for (size_t place = 0; place < lookups.size(); ++place) {
    const Lookup& lookup = lookups[place];
    preload(lookup, lookups.data() + lookups.size());
    Query& query = queries_[place];
    query.key = key_of(lookup, key_rule_, keys_[place]);
    query.type = lookup.event.message.qtype();
    query.asked = {lookup.time(), lookup.second};
    query.fetch_micros = fetch_time_.is_learned ? lookup.fetch_micros : fetch_time_.fixed.count();
    query.place = static_cast<uint16_t>(place);
    query.observed = {.is_negative = lookup.has_summary && lookup.summary->is_negative,
                      .has_lower_ttl = lookup.ttl_was_lowered,
                      .has_proofs = lookup.has_summary && lookup.summary->has_dnssec,
                      .looks_new = lookup.looks_new};
    if (lookup.has_summary) preload_what_follows(*lookup.summary);
    route(lookup, query);
    lifetimes_.add(splitter_.lifetime_of(lookup));
  }
}

// A retry goes to the node that truncated the response.
void QueryFeed::route(const Lookup& lookup, Query& query) {
  const uint32_t node = router_.node_for(lookup);
  std::optional<uint32_t> truncated_at;
  if (lookup.has_summary && lookup.event.message.has_flag(wire::flag::kTruncated)) {
    truncations_.add(query.key.hash(), lookup.second, node);
  } else if (!lookup.came_over_udp) {
    truncated_at = truncations_.take(query.key.hash(), lookup.second);
  }
  query.is_retry = truncated_at.has_value();
  query.node = static_cast<uint16_t>(truncated_at.value_or(node));
}

Answer QueryFeed::answer_to(const Query& query) {
  if (const size_t coming = query.place + kPreloadBurst;
      reads_every_answer_ && coming < lookups_.size())
    preload_lines<3>(lookups_[coming].event.message.bytes().data());
  return splitter_.split(lookups_[query.place], query.key);
}

void QueryFeed::preload_answer(const Query& query) const {
  const Lookup& lookup = lookups_[query.place];
  preload_line(&lookup.summary);
  lookup.preload_response();
}

}  // namespace dnscachesim::replay
