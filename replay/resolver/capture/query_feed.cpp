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

QueryFeed::QueryFeed(std::span<const Layer> layers, const cache::LayoutInfo* sized_in)
    : key_rule_(layers[0].model.key),
      pace_(layers[0].model.pace),
      warmup_(layers[0].model.warmup),
      fetch_time_(layers[0].model.fetch_time),
      reads_every_answer_(sized_in != nullptr),
      splitter_(layers[0].model, sized_in),
      router_(layers[0].model),
      atlas_(layers[0].model.recursion ? std::make_unique<Atlas>() : nullptr),
      behind_(layers.size() > 1 ? std::make_unique<QueryFeed>(layers.subspan(1), sized_in)
                                : nullptr) {}

void QueryFeed::hear(std::span<const Sighting> sightings) {
  for (const QueryFeed* feed = this; feed != nullptr; feed = feed->behind_.get()) {
    if (feed->atlas_) feed->atlas_->hear(sightings);
  }
}

void QueryFeed::take(LookupBatch lookups) {
  for (QueryFeed* feed = this; feed != nullptr; feed = feed->behind_.get())
    feed->make_queries(lookups);
}

void QueryFeed::learn_the_rest() {
  for (QueryFeed* feed = this; feed != nullptr; feed = feed->behind_.get()) {
    if (feed->atlas_) feed->learn_up_to(lookups_.size());
  }
}

void QueryFeed::learn_up_to(size_t end) {
  while (learned_ < end) atlas_->learn(lookups_[learned_++]);
}

[[gnu::flatten]] void QueryFeed::make_queries(LookupBatch lookups) {
  lookups_ = lookups;
  learned_ = 0;
  answered_.reset();
  for (size_t place = 0; place < lookups.size(); ++place) {
    const Lookup& lookup = lookups[place];
    preload(lookup, lookups.data() + lookups.size());
    Query& query = queries_[place];
    query.key = key_of(lookup, key_rule_, keys_[place]);
    query.type = lookup.event.message.qtype();
    query.asked = pace_.instant_of(lookup);
    query.fetch_micros = fetch_time_.is_learned ? lookup.fetch_micros : fetch_time_.fixed.count();
    query.place = static_cast<uint16_t>(place);
    query.observed = {.is_negative = lookup.has_summary && lookup.summary->is_negative,
                      .has_lower_ttl = lookup.ttl_was_lowered,
                      .has_proofs = lookup.has_summary && lookup.summary->has_dnssec,
                      .looks_new = lookup.looks_new};
    if (lookup.has_summary) preload_what_follows(*lookup.summary);
    route(lookup, query);
    if (query.asked.second >= warmup_) lifetimes_.add(splitter_.lifetime_of(lookup));
  }
}

// A retry goes to the node that truncated the response.
void QueryFeed::route(const Lookup& lookup, Query& query) {
  const uint32_t node = router_.node_for(lookup);
  std::optional<uint32_t> truncated_at;
  if (lookup.has_summary && lookup.event.message.has_flag(wire::flag::kTruncated)) {
    truncations_.add(query.key.hash(), query.asked.second, node);
  } else if (!lookup.came_over_udp) {
    truncated_at = truncations_.take(query.key.hash(), query.asked.second);
  }
  query.is_retry = truncated_at.has_value();
  query.node = static_cast<uint16_t>(truncated_at.value_or(node));
}

Answer QueryFeed::answer_to(const Query& query) {
  if (std::exchange(answered_, query.place) == query.place) return answer_;
  if (const size_t coming = query.place + kPreloadBurst;
      reads_every_answer_ && coming < lookups_.size()) {
    preload_lines<3>(lookups_[coming].event.message.bytes().data());
    if (atlas_) atlas_->preload(lookups_[coming]);
  }
  const Lookup& lookup = lookups_[query.place];
  const std::span<const AnswerPart> parts = splitter_.split(lookup, query.key).parts;
  if (!atlas_) return answer_ = {parts};
  learn_up_to(query.place + 1);
  return answer_ = {parts, atlas_->links_of(lookup)};
}

void QueryFeed::preload_answer(const Query& query) const {
  const Lookup& lookup = lookups_[query.place];
  preload_line(&lookup.summary);
  lookup.preload_response();
  if (atlas_) atlas_->preload(lookup);
}

}  // namespace dnscachesim::replay
