#include "replay/studies/sizing/numbered_lru.h"

namespace dnscachesim::replay {

using cache::Index;

bool NumberedLru::can_follow(const Model& model) {
  return model.storage == Storage::kMessages && !model.needs_notes() && model.renews_when_full &&
         model.sweep_interval == 0 && model.nodes * model.pools() == 1;
}

NumberedLru::NumberedLru(const Model& model, const CacheSpec& spec, uint32_t keys)
    : limit_(spec.capacity.limit),
      empty_node_(spec, model),
      slots_(size_t{keys} + 1),
      tally_(model) {}

[[gnu::flatten]] void NumberedLru::run(std::span<const Step> steps) {
  for (size_t i = 0; i < steps.size(); ++i) {
    preload(steps, i);
    if (steps[i].second != tally_.now())
      tally_.advance_to(steps[i].second, [this] { return holdings(); });
    look_up(steps[i]);
  }
}

void NumberedLru::preload(std::span<const Step> steps, size_t current) const {
  constexpr size_t kAhead = 12;
  if (current + 2 * kAhead >= steps.size()) return;
  preload_line(&steps[current], 6 * kAhead * sizeof(Step));
  preload_line(&slots_[steps[current + 2 * kAhead].key_number]);
  const Slot& sooner = slots_[steps[current + kAhead].key_number];
  preload_line(&slots_[sooner.newer]);
  preload_line(&slots_[sooner.older]);
}

// `Simulation::check` and `Simulation::renew` give the reasons for these rules.
void NumberedLru::look_up(const Step& step) {
  const uint32_t now = step.second;
  const uint32_t lifetime = step.lifetime;
  Slot& slot = slots_[step.key_number];
  const bool is_held = slot.bytes != 0;
  if (is_held) {
    if (step.ttl_was_lowered && slot.expiry > now + lifetime + 1) slot.expiry = now;
    unlink(step.key_number);
    link_as_newest(step.key_number);
  }
  if (is_held && now < slot.expiry) {
    tally_.count(step, true);
    if (step.has_dnssec && !slot.has_dnssec && lifetime != 0) store(step, slot.expiry);
    return;
  }
  tally_.count(step, step.is_retry);
  if (!step.is_retry) ++tally_.counts().upstream_fetches;
  if (lifetime != 0) {
    store(step, now + lifetime + (step.has_extra_second ? 1 : 0));
  } else if (is_held && !step.is_truncated) {
    remove(step.key_number);
  }
}

void NumberedLru::store(const Step& step, uint32_t expiry) {
  Slot& slot = slots_[step.key_number];
  if (slot.bytes == 0) {
    make_room();
    link_as_newest(step.key_number);
    ++entries_;
  }
  const uint32_t bytes = empty_node_.allocated_bytes_for(step.size);
  entry_bytes_ += uint64_t{bytes} - slot.bytes;
  slot.expiry = expiry;
  slot.bytes = bytes;
  slot.has_dnssec = step.has_dnssec;
}

void NumberedLru::make_room() {
  if (entries_ == limit_) {
    remove(slots_[0].newer);
    preload_line(&slots_[slots_[slots_[0].newer].newer]);
    ++evictions_;
  }
  if (entries_ == index_capacity_)
    index_capacity_ = Index::capacity_for(std::min(Index::grown(index_capacity_), limit_));
}

void NumberedLru::remove(uint32_t key) {
  unlink(key);
  --entries_;
  entry_bytes_ -= slots_[key].bytes;
  slots_[key] = {};
}

void NumberedLru::link_as_newest(uint32_t key) {
  const uint32_t newest = std::exchange(slots_[0].older, key);
  slots_[newest].newer = key;
  slots_[key].newer = 0;
  slots_[key].older = newest;
}

void NumberedLru::unlink(uint32_t key) {
  const uint32_t newer = slots_[key].newer;
  const uint32_t older = slots_[key].older;
  slots_[newer].older = older;
  slots_[older].newer = newer;
}

Holdings NumberedLru::holdings() const {
  return {entries_, entry_bytes_ + Index::bytes_for(index_capacity_)};
}

Outcome NumberedLru::outcome() const {
  Outcome outcome = tally_.outcome(holdings());
  outcome.nodes.front().entries = outcome.most_entries = outcome.entries;
  outcome.nodes.front().allocated_bytes = outcome.allocated_bytes;
  outcome.evictions = evictions_;
  return outcome;
}

}  // namespace dnscachesim::replay
