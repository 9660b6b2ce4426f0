#include "replay/trace/lookup_filter.h"

#include <bit>

#include "replay/trace/history/ttl_recovery.h"
#include "replay/trace/sides/question_counts.h"

namespace dnscachesim::replay {

using formats::Detail;
using formats::Event;
using formats::LoggedOutcome;
using formats::Side;
using formats::Skip;

namespace {

// The batch may have been read a while ago, or by another core.
void preload(std::span<const Event> events) {
  constexpr size_t kAhead = 12;
  preload_lines_to_write<2>(events.data(), 2 * kAhead * sizeof(Event));
  if (events.size() <= kAhead) return;
  const wire::Message& coming = events[kAhead].message;
  if (coming.is_response()) preload_lines<2>(coming.bytes().data(), wire::kHeaderSize);
}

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

LookupFilter::LookupFilter(const TrafficOptions& options, LearnedAnswers learned, TtlRecovery* ttls)
    : options_(options),
      ttls_(ttls),
      sides_(options.servers),
      completion_(std::move(learned), options.assumed_ttl.value_or(kDefaultAssumedTtl)) {
  // No fetch ends while the clock stands still, so a much smaller step back matters.
  if (options.query_use == QueryUse::kTimed) evidence_.clock = Clock(kClientPatience);
}

void LookupFilter::survey(std::span<const Event* const> events) {
  sides_.survey(events);
  const bool may_assume = options_.assumed_ttl || !options_.answers_from.empty();
  queries_stand_in_ = may_assume && std::ranges::none_of(events, [](const Event* event) {
                        return is_lookup(*event);
                      });
}

// In two passes, since a processor stalls on reading whole what it has just written in parts, as
// an event and a key are.
bool LookupFilter::select(formats::Batch& batch, LookupList& list) {
  const uint64_t limit = options_.limit.value_or(UINT64_MAX);
  list.reset(batch.events.size());
  sightings_ = options_.on_sightings ? &list.sightings() : nullptr;
  if (queries_stand_in_) treat_as_query_log(batch.events, summary_.skipped);
  size_t seen = 0;
  while (seen < batch.events.size() && summary_.lookups < limit) {
    const size_t most = std::min<uint64_t>(candidates_.size(), limit - summary_.lookups);
    add_lookups(find_candidates(batch, seen, std::span(candidates_).first(most), list), list);
  }
  if (ttls_ != nullptr) ttls_->recover(list.all(), list.summaries());
  if (options_.observer) options_.observer(std::span(batch.events).first(seen));
  return summary_.lookups < limit;
}

// Moves `seen` on until the batch ends or `room` is full.
[[gnu::flatten, gnu::noinline]] std::span<LookupFilter::Candidate> LookupFilter::find_candidates(
    formats::Batch& batch, size_t& seen, std::span<Candidate> room, LookupList& list) {
  const std::span<Event> events = batch.events;
  auto event = events.begin() + static_cast<ptrdiff_t>(seen);
  auto found = room.begin();
  for (; event != events.end() && found != room.end(); ++event) {
    preload({event, events.end()});
    if (!admit(*event)) continue;
    const bool is_captured = event->detail == Detail::kCaptured;
    found->ttl_is_assumed = !is_captured && completion_.complete(*event, batch);
    if (is_captured) found->exchange = duplicates_.note_response(*event);
    found->response = &*event;
    found->key = list.add_key(event->message);
    ++found;
  }
  seen = event - events.begin();
  return {room.begin(), found};
}

[[gnu::flatten, gnu::noinline]] void LookupFilter::add_lookups(
    std::span<const Candidate> candidates, LookupList& list) {
  for (const Candidate& candidate : candidates) {
    const Event& response = *candidate.response;
    Lookup& lookup = list.add(response, candidate.key);
    const cache::KeyHash question = lookup.question.hash();
    if (response.detail == Detail::kCaptured &&
        duplicates_.is_duplicate(response, candidate.exchange, question)) {
      list.drop_last();
      skip(Skip::kDuplicate);
      continue;
    }
    if (ttls_ != nullptr) ttls_->expect(list.all());
    lookup.ttl_is_assumed = candidate.ttl_is_assumed;
    lookup.set_time(evidence_.clock.advance(response.time_ns));
    if (options_.query_use == QueryUse::kTimed) fetch_times_.take(lookup);
    ++summary_.lookups;
    summary_.digest =
        (std::rotl(summary_.digest, 23) + cache::stable_half(question) + lookup.second) *
        kOddMultiplier;
  }
}

TrafficSummary LookupFilter::summary() const {
  TrafficSummary summary = summary_;
  summary.side = sides_.replayed();
  summary.timing = fetch_times_.counts();
  summary.timing.has_fractions = matcher_.has_fractions();
  summary.upstream = upstream_.counts();
  summary.assumed = completion_.counts();
  summary.start_ns = evidence_.clock.start_ns();
  summary.span_seconds = static_cast<double>(evidence_.clock.span_ns()) / formats::kNanosPerSecond;
  return summary;
}

// Labels the message with its side, and counts it.
bool LookupFilter::admit(Event& event) {
  const wire::Message& message = event.message;
  ++(message.is_response() ? summary_.responses : summary_.queries);
  event.side = sides_.classify(event);
  if (event.side != sides_.replayed()) {
    if (event.side == Side::kUpstream) upstream_.take(event, sightings_);
    return is_lookup(event) && skip_other_side(event.side);
  }
  if (options_.query_use != QueryUse::kNone) matcher_.take(event);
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
  const bool is_from_capture =
      event.detail == Detail::kCaptured && event.logged_outcome == LoggedOutcome::kUnknown;
  return is_from_capture || admit_logged(event);
}

// A reply tells what the real cache did, even where its query was taken as the lookup.
[[gnu::noinline]] bool LookupFilter::admit_logged(Event& event) {
  const wire::Message& message = event.message;
  // Without IDs, two lookups could look alike.
  if (event.detail != Detail::kCaptured && message.is_response() && message.id() != 0 &&
      duplicates_.is_duplicate(event, duplicates_.note_response(event), hash_question(message))) {
    return skip(Skip::kDuplicate);
  }
  summary_.logged_hits += event.logged_outcome == LoggedOutcome::kHit ? 1 : 0;
  summary_.logged_misses += event.logged_outcome == LoggedOutcome::kMiss ? 1 : 0;
  if (!pairing_.is_lookup(event)) {
    event.side = Side::kUnknown;  // the other line of its exchange has been counted for the side
    return false;
  }
  evidence_.logged_without_rd += message.has_flag(wire::flag::kRecursionDesired) ? 0 : 1;
  return true;
}

bool LookupFilter::skip(Skip reason) {
  summary_.skipped.add(reason);
  return false;
}

bool LookupFilter::skip_other_side(Side side) {
  if (side == Side::kUpstream) return skip(Skip::kUpstream);
  if (side == Side::kAuthoritative) return skip(Skip::kAuthoritative);
  if (side == Side::kClient) ++evidence_.clients_left_out;
  return skip(Skip::kOtherServer);
}

}  // namespace dnscachesim::replay
