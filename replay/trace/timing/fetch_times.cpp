#include "replay/trace/timing/fetch_times.h"

#include "replay/trace/lookup/registered_domain.h"

namespace dnscachesim::replay {
namespace {

bool was_fetched(const formats::Event& response) {
  if (response.logged_outcome == formats::LoggedOutcome::kUnknown)
    return response.wait_micros >= FetchTimes::kLeastFetchMicros;
  return response.logged_outcome == formats::LoggedOutcome::kMiss && response.wait_micros != 0;
}

uint32_t domain_of(const Lookup& lookup) {
  return cache::stable_half(cache::stable_hash(registered_domain(lookup.question.name()).bytes()));
}

}  // namespace

uint32_t FetchTimes::take(const Lookup& lookup) {
  const formats::Event& response = lookup.event;
  counts_.waits += response.wait_micros != 0 ? 1 : 0;
  if (!was_fetched(response)) return latest_micros_ != 0 ? estimate(lookup) : response.wait_micros;
  ++counts_.fetches;
  // A timeout says nothing of how long answers take.
  if (response.message.rcode() != wire::rcode::kServFail &&
      Micros(response.wait_micros) <= kClientPatience)
    learn(lookup);
  return response.wait_micros;
}

void FetchTimes::learn(const Lookup& lookup) {
  const uint32_t question = cache::stable_half(lookup.question.hash());
  const uint32_t micros = lookup.event.wait_micros;
  const int64_t began_ns = lookup.event.query_time_ns();
  LastFetch& last = by_question_[question % kSlots];
  // A lookup that joined a fetch waited for only a part of it.
  if (last.subject == question && began_ns < last.ended_ns && micros < last.micros) return;
  last = {question, micros, began_ns + int64_t{micros} * 1000};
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
