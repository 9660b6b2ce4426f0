#include "replay/traffic/demand_filter.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

namespace dnscachesim::replay {

using formats::Detail;
using formats::Event;
using formats::LoggedOutcome;
using formats::Side;
using formats::Skip;

namespace {

// For a capture that starts with queries alone. A response in it repeats a lookup.
void treat_as_query_log(std::vector<Event>& events, formats::SkipCounts& skipped) {
  skipped.add(Skip::kDuplicate, std::erase_if(events, [](const Event& event) {
                return event.message.is_response();
              }));
  for (Event& event : events) {
    event.stands_for_lookup = true;
    event.detail = Detail::kQuestion;
  }
}

}  // namespace

DemandFilter::DemandFilter(const TrafficOptions& options, formats::SkipCounts& skipped)
    : options_(options),
      skipped_(skipped),
      sides_(options.servers),
      completion_(learn_answers(options), options.assumed_ttl.value_or(kDefaultAssumedTtl)) {}

void DemandFilter::survey(std::span<const Event* const> events) {
  sides_.survey(events);
  const bool may_assume = options_.assumed_ttl || !options_.answers_from.empty();
  queries_stand_in_ = may_assume && std::ranges::none_of(events, [](const Event* event) {
                        return is_lookup(*event);
                      });
}

[[gnu::flatten]] bool DemandFilter::select(formats::Batch& batch, std::vector<Demand>& demand) {
  const uint64_t limit = options_.limit.value_or(UINT64_MAX);
  demand.clear();
  if (queries_stand_in_) treat_as_query_log(batch.events, skipped_);
  size_t seen = 0;
  for (; seen < batch.events.size() && summary_.lookups < limit; ++seen) {
    Event& event = batch.events[seen];
    if (!admit(event)) continue;
    ++summary_.lookups;
    Demand& lookup = demand.emplace_back();
    lookup.event = &event;
    lookup.second = evidence_.clock.advance(event.time_ns);
    summary_.digest = (std::rotl(summary_.digest, 23) + question_ + lookup.second) * kOddMultiplier;
    if (event.detail != Detail::kCaptured)
      lookup.ttl_is_assumed = completion_.complete(event, batch);
  }
  if (options_.observer) options_.observer(std::span(batch.events).first(seen));
  return summary_.lookups < limit;
}

TrafficSummary DemandFilter::summary() const {
  TrafficSummary summary = summary_;
  summary.side = sides_.replayed();
  summary.assumed = completion_.counts();
  summary.start_ns = evidence_.clock.start_ns();
  summary.span_seconds = static_cast<double>(evidence_.clock.span_ns()) / formats::kNanosPerSecond;
  return summary;
}

// Labels the message with its side, and counts it.
bool DemandFilter::admit(Event& event) {
  const wire::Message& message = event.message;
  ++(message.is_response() ? summary_.responses : summary_.queries);
  event.side = sides_.classify(event);
  if (event.side != sides_.replayed()) return is_lookup(event) && skip_other_side(event.side);
  if (!is_lookup(event)) {
    ++evidence_.queries;
    duplicates_.note_query(event);
    return false;
  }
  ++evidence_.responses;
  if (message.opcode() != wire::kOpcodeQuery) return skip(Skip::kOtherOpcode);
  if (!message.has_question()) return skip(Skip::kNoQuestion);
  if (message.qtype() == wire::type::kAxfr || message.qtype() == wire::type::kIxfr)
    return skip(Skip::kZoneTransfer);
  question_ = XXH3_64bits(message.qname().data(), message.qname().size()) + message.qtype();
  if (event.detail != Detail::kCaptured) return admit_logged(event);
  return !duplicates_.is_duplicate(event, question_) || skip(Skip::kDuplicate);
}

// A reply tells what the real cache did, even where its query was taken as the lookup.
bool DemandFilter::admit_logged(const Event& event) {
  summary_.logged_hits += event.logged_outcome == LoggedOutcome::kHit ? 1 : 0;
  summary_.logged_misses += event.logged_outcome == LoggedOutcome::kMiss ? 1 : 0;
  return pairing_.is_lookup(event);
}

bool DemandFilter::skip(Skip reason) {
  skipped_.add(reason);
  return false;
}

bool DemandFilter::skip_other_side(Side side) {
  if (side == Side::kUpstream) return skip(Skip::kUpstream);
  if (side == Side::kAuthoritative) return skip(Skip::kAuthoritative);
  if (side == Side::kClient) ++evidence_.clients_left_out;
  return skip(Skip::kOtherServer);
}

}  // namespace dnscachesim::replay
