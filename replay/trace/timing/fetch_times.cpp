#include "replay/trace/timing/fetch_times.h"

#include "replay/trace/lookup/registered_domain.h"

namespace dnscachesim::replay {
namespace {

bool was_fetched(const formats::Event& response) {
  if (response.logged_outcome == formats::LoggedOutcome::kUnknown)
    return response.wait_micros >= FetchTimes::kLeastFetchMicros;
  return response.logged_outcome == formats::LoggedOutcome::kMiss && response.wait_micros != 0;
}

// The second in which the first of its records expires, modulo 2^32; 0 if it has none.
uint32_t expiry_of(const formats::Event& response) {
  std::optional<uint32_t> least;
  for (const wire::RawRecord& record : response.message.records()) {
    if (record.section != wire::Section::kAdditional)
      least = std::min(record.ttl, least.value_or(record.ttl));
  }
  return least ? static_cast<uint32_t>(response.time_ns / formats::kNanosPerSecond) + *least : 0;
}

uint32_t domain_of(const Lookup& lookup) {
  return cache::stable_half(cache::stable_hash(registered_domain(lookup.question.name()).bytes()));
}

}  // namespace

void FetchTimes::take(Lookup& lookup) {
  const formats::Event& response = lookup.event;
  counts_.waits += response.wait_micros != 0 ? 1 : 0;
  lookup.was_fetched = was_fetched(response) && !is_slow_hit(lookup);
  const bool has_own = lookup.was_fetched || latest_micros_ == 0;
  lookup.fetch_micros = has_own ? response.wait_micros : estimate(lookup);
  if (!lookup.was_fetched) return;
  ++counts_.fetches;
  if (!lookup.has_failed()) learn(lookup);
}

// It came after the last fetch for its question, sooner than that, and expires with it
// to within a second.
bool FetchTimes::is_slow_hit(const Lookup& lookup) const {
  const formats::Event& response = lookup.event;
  const uint32_t question = cache::stable_half(lookup.question.hash());
  const LastFetch& last = by_question_[question % kSlots];
  return response.logged_outcome == formats::LoggedOutcome::kUnknown && last.subject == question &&
         response.query_time_ns() >= last.ended_ns && response.wait_micros < last.micros &&
         last.expiry != 0 && expiry_of(response) - (last.expiry - 1) <= 2;
}

void FetchTimes::learn(const Lookup& lookup) {
  const uint32_t question = cache::stable_half(lookup.question.hash());
  const uint32_t micros = lookup.event.wait_micros;
  const int64_t began_ns = lookup.event.query_time_ns();
  LastFetch& last = by_question_[question % kSlots];
  // A lookup that joined a fetch waited for only a part of it.
  if (last.subject == question && began_ns < last.ended_ns && micros < last.micros) return;
  last = {question, micros, began_ns + int64_t{micros} * 1000, expiry_of(lookup.event)};
  const uint32_t domain = domain_of(lookup);
  by_domain_[domain % kSlots] = {domain, micros};
  latest_micros_ = micros;
}

uint32_t FetchTimes::estimate(const Lookup& lookup) const {
  const auto recall = [](const cache::PageArray<LastFetch>& table, uint32_t subject) {
    return table[subject % kSlots].subject == subject ? table[subject % kSlots].micros : 0;
  };
  uint32_t micros = recall(by_question_, cache::stable_half(lookup.question.hash()));
  if (micros == 0) micros = recall(by_domain_, domain_of(lookup));
  return micros != 0 ? micros : latest_micros_;
}

}  // namespace dnscachesim::replay
