#include "replay/trace/history/ttl_recovery.h"

namespace dnscachesim::replay {

[[gnu::flatten]] void TtlRecovery::recover(std::span<Lookup> lookups, AnswerSummaries& summaries) {
  const std::span<AnswerSummary> made = summaries.summarize(lookups, reader_);
  for (const Rrset& rrset : summaries.rrsets()) history_.preload(rrset.hash);
  size_t next = 0;
  for (Lookup& lookup : lookups) {
    if (KeyHistory::is_due_to_age(aged_at_, lookup.second)) age(lookup.second);
    if (!lookup.has_summary) {
      const uint32_t seen_ttl = lookup.event.message.sole_rrset_ttl().value_or(0);
      const cache::KeyHash rrset =
          lookup.has_plain_key
              ? lookup.question.hash()
              : hash_of_rrset(lookup, lookup.question.name(), lookup.event.message.qtype());
      lookup.zone_lifetime = std::min(recover(lookup, rrset, seen_ttl), kLongestTtl);
      continue;
    }
    recover_summary(lookup, made[next++]);
  }
  miss_causes_.catch_up();
}

[[gnu::noinline]] void TtlRecovery::age(uint32_t now) {
  for (KeyHistory& known : history_.all()) known.age_copy(aged_at_, now);
  aged_at_ = now;
}

uint32_t TtlRecovery::recover(Lookup& lookup, cache::KeyHash rrset, uint32_t seen_ttl) {
  if (lookup.ttl_is_assumed) return seen_ttl;
  KeyHistory& known = history_[rrset];
  const uint32_t before = known.zone_ttl();
  const uint32_t ttl = known.recover_ttl(lookup.second, seen_ttl);
  lookup.ttl_was_lowered |= ttl < before;
  lookup.looks_new |= before == 0;
  // On a miss the real cache counted nothing down, though a cache behind it may have.
  return lookup.event.logged_outcome == formats::LoggedOutcome::kMiss ? seen_ttl : ttl;
}

void TtlRecovery::recover_summary(Lookup& lookup, AnswerSummary& summary) {
  uint32_t least = kLongestTtl;
  for (Rrset& rrset : summary.rrsets) {
    rrset.ttl = recover(lookup, rrset.hash, rrset.ttl);
    least = std::min(least, rrset.ttl);
  }
  lookup.zone_lifetime = least;
}

}  // namespace dnscachesim::replay
