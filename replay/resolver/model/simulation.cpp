#include "replay/resolver/model/simulation.h"

#include <cmath>

namespace dnscachesim::replay {

using cache::Handle;
using cache::kNoHandle;

Simulation::Simulation(const Model& model, const CacheSpec& spec)
    : model_(model), capacity_(spec.capacity), next_sweep_(model.sweep_interval), tally_(model) {
  for (size_t i = 0; i < size_t{model.nodes} * model.pools(); ++i)
    node_by_index_.push_back(&nodes_.emplace_back(spec, model));
}

void Simulation::report_departures() {
  for (size_t i = 0; i < nodes_.size(); ++i) {
    nodes_[i].cache().on_departure(
        [this, i](cache::KeyHash hash) { observer_->departed(i, hash); });
  }
}

[[gnu::flatten]] void Simulation::run(const Steps& steps, const Plan* plan) {
  steps_ = steps;
  plan_ = plan;
  const std::span<const Step> all = steps.steps;
  const bool has_notes = !steps.notes.empty();
  lookahead_.start(all, plan);
  for (ptrdiff_t i = -Lookahead::kLead; i < 0; ++i) lookahead_.reach(i);
  for (size_t first = 0, i = 0; i < all.size(); ++i) {
    lookahead_.reach(static_cast<ptrdiff_t>(i));
    const Step& step = all[i];
    if (!step.ends_lookup) continue;
    if (step.second != now()) advance_to(step.second);
    if (first == i && !has_notes && step.role == Role::kNeeded) {
      look_up_alone(step, i);
    } else {
      look_up_in_full(first, i);
    }
    first = i + 1;
  }
  steps_done_ += all.size();
  if (causes_ != nullptr) causes_->post(fates_);
}

[[gnu::noinline]] void Simulation::advance_to(uint32_t second) {
  tally_.advance_to(second, [this] { return holdings(); });
  if (model_.sweep_interval == 0 || second < next_sweep_) return;
  const uint32_t last_due = second - second % model_.sweep_interval;
  next_sweep_ = uint64_t{last_due} + model_.sweep_interval;
  if (last_due < model_.stale_window) return;
  for (Node& node : nodes_) node.cache().remove_expired(last_due - model_.stale_window);
}

inline Handle Simulation::find(size_t index) const {
  const Step& step = steps_.steps[index];
  return cache_of(step).find(plan_ != nullptr ? plan_->key(index)
                                              : cache::Key::from_hash(step.hash));
}

inline Simulation::State Simulation::state_of(const Step& step, Handle entry) const {
  if (entry == kNoHandle) return State::kMissing;
  const uint32_t expiry = cache_of(step).header(entry).expiry;
  if (!steps_.notes.empty()) return state_by_note(step, expiry);
  return now() < expiry ? State::kFresh : State::kMissing;
}

[[gnu::noinline]] Simulation::State Simulation::state_by_note(const Step& step,
                                                              uint32_t expiry) const {
  const EntryNote& note = *node_of(step).note(step.hash);
  if (now() >= expiry)
    return now() - expiry < model_.stale_window && !note.is_failure ? State::kStale
                                                                    : State::kMissing;
  const Prefetch& prefetch = model_.prefetch;
  if (!prefetch.is_on() || note.is_failure || note.lifetime < prefetch.min_lifetime ||
      step.lifetime == 0 || (step.is_negative && !model_.prefetches_negative))
    return State::kFresh;
  const uint32_t left = expiry - now() - (note.has_extra_second ? 1 : 0);
  // The small addend keeps a product such as 0.29 * 100 from rounding down.
  const double threshold = std::floor(prefetch.share * note.lifetime + 1e-9) + prefetch.seconds;
  return left <= threshold ? State::kDueForPrefetch : State::kFresh;
}

inline void Simulation::touch(const Step& step, Handle entry) {
  if (model_.touch_interval == 0 || claim_touch(step, entry))
    cache_of(step).touch(entry, step.hash);
}

// An entry that is about to be fetched again is as good as new, however lately it was touched.
[[gnu::noinline]] bool Simulation::claim_touch(const Step& step, Handle entry) {
  uint32_t& last_touched = node_of(step).note(step.hash)->last_touched;
  if (now() - last_touched < model_.touch_interval && state_of(step, entry) == State::kFresh)
    return false;
  last_touched = now();
  return true;
}

inline Simulation::State Simulation::check(size_t index, Handle entry) {
  current_ = index;
  const Step& step = steps_.steps[index];
  if (entry == kNoHandle) return State::kMissing;
  cache::Cache& cache = cache_of(step);
  cache::EntryHeader& header = cache.header(entry);
  // An entry that would outlive the zone's new TTL was stored by a guess that has proved wrong.
  if (step.ttl_was_lowered && header.expiry > now() + step.lifetime + 1) header.expiry = now();
  touch(step, entry);
  const State state = state_of(step, entry);
  if (state == State::kMissing) return state;

  header.was_reused = true;
  if (observer_ != nullptr) observer_->served(index, cache, entry);
  if (!steps_.notes.empty()) note_hit(index, *node_of(step).note(step.hash));
  if (step.has_dnssec && !header.has_dnssec && step.lifetime != 0)
    store(index, header.expiry, entry);
  return state;
}

// The same as `look_up_in_full` for one entry with no note, which is either fresh or missing.
inline void Simulation::look_up_alone(const Step& step, size_t index) {
  cache::Cache& cache = cache_of(step);
  const cache::Probe& probe = lookahead_.probe(index);
  const Handle entry = plan_ != nullptr ? cache.find(plan_->key(index), probe)
                                        : cache.find(cache::Key::from_hash(step.hash), probe);
  cache::EntryHeader& header = cache.header(entry);
  const bool changes_entry = step.ttl_was_lowered || (step.has_dnssec && !header.has_dnssec);
  if (entry == kNoHandle || now() >= header.expiry || changes_entry || observer_ != nullptr) {
    finish_alone(index, entry);
    return;
  }
  current_ = index;
  header.was_reused = true;
  tally_.count(step, true);
  cache.touch(entry, step.hash);
}

[[gnu::noinline, gnu::flatten]] void Simulation::finish_alone(size_t index, Handle entry) {
  const Step& step = steps_.steps[index];
  const State state = check(index, entry);
  count(index, state);
  if (state == State::kFresh) return;
  if (!step.is_retry) note_miss(step);
  renew(index, lifetime_of(step), entry, state);
}

[[gnu::noinline]] void Simulation::look_up_in_full(size_t first, size_t last) {
  State state = State::kFresh;
  const Step* first_missing = nullptr;
  flaws_ = {};
  for (size_t i = first; i <= last; ++i) {
    if (steps_.steps[i].role != Role::kNeeded) continue;
    state = std::max(state, check(i, find(i)));
    if (state == State::kMissing && first_missing == nullptr) first_missing = &steps_.steps[i];
  }
  count(last, state);
  if (first_missing != nullptr) {
    if (!steps_.steps[last].is_retry) note_miss(*first_missing);
  } else if (model_.tracks_freshness) {
    tally_.counts().hits_past_ttl += flaws_.is_past_ttl ? 1 : 0;
    tally_.counts().hits_changed += flaws_.has_changed ? 1 : 0;
  }
  if (state != State::kFresh) fetch(first, last, state);
}

inline void Simulation::count(size_t last, State state) {
  const Step& step = steps_.steps[last];
  const bool is_hit = state != State::kMissing || step.is_retry;
  tally_.count(step, is_hit);
  if (state == State::kFresh) return;
  if (step.is_retry && state != State::kDueForPrefetch) return;  // counted with its truncation
  ++tally_.counts().upstream_fetches;
  if (state == State::kStale) ++tally_.counts().stale_hits;
  if (state == State::kDueForPrefetch) ++tally_.counts().prefetches;
  if (!is_hit && observer_ != nullptr) observer_->missed(last);
}

[[gnu::noinline]] void Simulation::note_hit(size_t index, EntryNote& note) {
  if (note.prefetch_pays_from != 0 && now() >= note.prefetch_pays_from) {
    // One from the warm-up was never counted.
    if (note.prefetch_is_counted == tally_.is_warm()) --tally_.counts().unused_prefetches;
    note.prefetch_pays_from = 0;
  }
  const Step& step = steps_.steps[index];
  flaws_.is_past_ttl |= now() >= note.zone_expiry;
  flaws_.has_changed |= step.lifetime != 0 && !step.is_failure &&
                        steps_.notes[index].answer_digest != note.stored.answer_digest;
}

void Simulation::note_miss(const Step& step) {
  CacheEvent* miss = tally_.is_warm() ? add_fate(step, CacheEvent::Kind::kMissed, now()) : nullptr;
  if (miss == nullptr) return;
  miss->ttl_was_lowered = step.ttl_was_lowered;
  miss->is_uncacheable = step.lifetime == 0 && !step.is_truncated;
}

// Null if nobody listens.
inline CacheEvent* Simulation::add_fate(const Step& step, CacheEvent::Kind kind, uint32_t second) {
  if (causes_ == nullptr) return nullptr;
  constexpr uint64_t kSpread = mix_bits(1) | 1;
  CacheEvent& fate = fates_.emplace_back();
  fate.key = step.hash + step.cache * kSpread;  // the first cache adds 0
  fate.second = second;
  fate.kind = kind;
  return &fate;
}

void Simulation::fetch(size_t first, size_t last, State state) {
  std::optional<uint32_t> leeway;
  if (state == State::kDueForPrefetch && model_.storage == Storage::kMessagesOverRrsets) {
    const Handle entry = find(last);
    leeway = entry == kNoHandle ? 0 : cache_of(steps_.steps[last]).header(entry).expiry - now();
  }
  prefetch_is_credited_ = state != State::kDueForPrefetch;
  uint32_t shared_left = kLongestTtl;
  for (size_t i = first; i <= last; ++i) {
    const Step& step = steps_.steps[i];
    if (step.role == Role::kShared) {
      shared_left =
          std::min(shared_left, node_of(step).use_shared(step, lifetime_of(step), leeway));
      continue;
    }
    current_ = i;
    const Handle entry = find(i);
    if (step.role == Role::kExtra && entry != kNoHandle) touch(step, entry);
    const State held = state_of(step, entry);
    const uint32_t lifetime = std::min(lifetime_of(step), shared_left);
    // A failure does not displace data that can still be served (RFC 8767 §4).
    const bool is_improvement = held != State::kFresh && !step.is_failure && lifetime != 0;
    if (held == State::kMissing || is_improvement) renew(i, lifetime, entry, held);
  }
}

void Simulation::renew(size_t index, uint32_t lifetime, Handle entry, State state) {
  const Step& step = steps_.steps[index];
  cache::Cache& cache = cache_of(step);
  if (lifetime == 0) {
    give_up(step, entry);
    return;
  }
  const uint32_t expiry = now() + lifetime + (step.has_extra_second ? 1 : 0);
  const uint32_t stale_for = step.is_failure ? 0 : std::min(model_.stale_window, kLongestTtl);
  add_fate(step, CacheEvent::Kind::kStored, expiry + stale_for);
  if (!model_.renews_when_full && entry != kNoHandle && cache.used() >= capacity_.limit) return;

  const bool is_prefetch = state == State::kDueForPrefetch && step.role == Role::kNeeded;
  const uint32_t prefetch_pays_from = is_prefetch ? cache.header(entry).expiry : 0;
  store(index, expiry, entry);
  if (!steps_.notes.empty()) write_note(step, lifetime, prefetch_pays_from);
}

// Nothing can be stored. An expired entry goes, unless a retry is about to renew it.
[[gnu::noinline]] void Simulation::give_up(const Step& step, Handle entry) {
  const bool keeps_entry = step.is_truncated || !model_.renews_when_full;
  if (entry != kNoHandle && !keeps_entry) cache_of(step).remove(entry);
  add_fate(step, keeps_entry ? CacheEvent::Kind::kNotStoredYet : CacheEvent::Kind::kNotStored,
           now());
}

[[gnu::noinline]] void Simulation::write_note(const Step& step, uint32_t lifetime,
                                              uint32_t prefetch_pays_from) {
  EntryNote* note = node_of(step).note(step.hash);
  if (note == nullptr) return;
  const bool takes_credit = prefetch_pays_from != 0 && !std::exchange(prefetch_is_credited_, true);
  if (takes_credit) ++tally_.counts().unused_prefetches;
  *note = {.stored = note->stored,
           .lifetime = lifetime,
           .zone_expiry = now() + note->stored.zone_lifetime + (step.has_extra_second ? 1 : 0),
           .last_touched = now(),
           .prefetch_pays_from = takes_credit ? prefetch_pays_from : 0,
           .prefetch_is_counted = tally_.is_warm(),
           .has_extra_second = step.has_extra_second,
           .is_failure = step.is_failure};
}

void Simulation::store(size_t index, uint32_t expiry, Handle existing) {
  Node& node = node_of(steps_.steps[index]);
  const uint32_t replaced_expiry = existing != kNoHandle ? node.cache().header(existing).expiry : 0;
  if (node.store(steps_, index, plan_, expiry, existing) && observer_ != nullptr)
    observer_->stored(index, expiry, replaced_expiry);
}

uint32_t Simulation::lifetime_of(const Step& step) const {
  if (!assumed_ttl_ || !step.ttl_is_assumed) return step.lifetime;
  return std::min(
      step.is_negative ? model_.ttl.clamp_negative(*assumed_ttl_) : model_.ttl.clamp(*assumed_ttl_),
      kLongestTtl);
}

}  // namespace dnscachesim::replay
