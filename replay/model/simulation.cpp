#include "replay/model/simulation.h"

#include <cmath>

namespace dnscachesim::replay {

using cache::Handle;
using cache::kNoHandle;

Simulation::Simulation(const Model& model, const CacheSpec& spec)
    : model_(model),
      capacity_(spec.capacity),
      next_sweep_(model.sweep_interval),
      is_warm_(model.warmup == 0),
      by_cache_(size_t{model.nodes} * model.pools()) {
  for (size_t i = 0; i < by_cache_.size(); ++i)
    node_by_index_.push_back(&nodes_.emplace_back(spec, model));
  timeline_.add({});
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
  size_t first = 0;
  for (size_t i = 0; i < all.size(); ++i) {
    if (i % kStepsPerPrefetch == 0) prefetch(i, std::min(kStepsPerPrefetch, all.size() - i));
    if (!all[i].ends_lookup) continue;
    if (all[i].second != now_) advance_to(all[i].second);
    look_up(std::exchange(first, i + 1), i);
  }
  steps_done_ += all.size();
}

[[gnu::noinline]] void Simulation::prefetch(size_t first, size_t count) {
  const std::span<const Step> steps = steps_.steps.subspan(first, count);
  std::array<cache::KeyHash, kStepsPerPrefetch> hashes;

  if (nodes_.size() > 1) {
    for (const Step& step : steps) node_of(step).cache().prefetch_bucket(step.hash);
    return;
  }
  for (size_t i = 0; i < count; ++i) hashes[i] = steps[i].hash;
  nodes_.front().cache().prefetch({hashes.data(), count}, likely_.data());
  if (plan_ == nullptr) return;

  std::array<size_t, kStepsPerPrefetch> absent;
  size_t absent_count = 0;
  for (size_t i = 0; i < count; ++i) {
    absent[absent_count] = first + i;
    absent_count += likely_[i] == kNoHandle ? 1 : 0;
  }
  for (size_t i = 0; i < absent_count; ++i) plan_->prefetch_event(absent[i]);
  for (size_t i = 0; i < absent_count; ++i) plan_->prefetch_answer(absent[i]);
}

[[gnu::noinline]] void Simulation::advance_to(uint32_t second) {
  now_ = second;
  if (timeline_.wants(second)) timeline_.add(moment(second));
  if (!is_warm_ && second >= model_.warmup) {
    is_warm_ = true;
    during_warmup_ = std::exchange(counts_, {}).all;
    by_type_.clear();
    std::ranges::fill(by_cache_, HitCount{});
  }
  if (model_.sweep_interval == 0 || second < next_sweep_) return;
  const uint32_t last_due = second - second % model_.sweep_interval;
  next_sweep_ = uint64_t{last_due} + model_.sweep_interval;
  if (last_due < model_.stale_window) return;
  for (Node& node : nodes_) node.cache().remove_expired(last_due - model_.stale_window);
}

inline Handle Simulation::find(size_t index, Handle likely) const {
  const Step& step = steps_.steps[index];
  const cache::Key stand_in = cache::Key::from_hash(step.hash);
  return node_of(step).cache().find(plan_ != nullptr ? plan_->key(index) : stand_in, likely);
}

inline Simulation::State Simulation::state_of(const Step& step, Handle entry) const {
  if (entry == kNoHandle) return State::kMissing;
  const uint32_t expiry = node_of(step).cache().header(entry).expiry;
  if (!steps_.notes.empty()) return state_by_note(step, expiry);
  return now_ < expiry ? State::kFresh : State::kMissing;
}

[[gnu::noinline]] Simulation::State Simulation::state_by_note(const Step& step,
                                                              uint32_t expiry) const {
  const EntryNote& note = *node_of(step).note(step.hash);
  if (now_ >= expiry)
    return now_ - expiry < model_.stale_window && !note.is_failure ? State::kStale
                                                                   : State::kMissing;
  const Prefetch& prefetch = model_.prefetch;
  if (!prefetch.is_on() || note.is_failure || note.lifetime < prefetch.min_lifetime ||
      step.lifetime == 0 || (step.is_negative && !model_.prefetches_negative))
    return State::kFresh;
  const uint32_t left = expiry - now_ - (note.has_extra_second ? 1 : 0);
  // The small addend keeps a product such as 0.29 * 100 from rounding down.
  const double threshold = std::floor(prefetch.share * note.lifetime + 1e-9) + prefetch.seconds;
  return left <= threshold ? State::kDueForPrefetch : State::kFresh;
}

inline void Simulation::touch(const Step& step, Handle entry) {
  if (model_.touch_interval == 0 || claim_touch(step, entry))
    node_of(step).cache().touch(entry, step.hash);
}

// An entry that is about to be fetched again is as good as new, however lately it was touched.
[[gnu::noinline]] bool Simulation::claim_touch(const Step& step, Handle entry) {
  uint32_t& last_touched = node_of(step).note(step.hash)->last_touched;
  if (now_ - last_touched < model_.touch_interval && state_of(step, entry) == State::kFresh)
    return false;
  last_touched = now_;
  return true;
}

inline Simulation::State Simulation::check(size_t index, Handle entry) {
  current_ = index;
  const Step& step = steps_.steps[index];
  if (entry == kNoHandle) return State::kMissing;
  cache::Cache& cache = node_of(step).cache();
  cache::EntryHeader& header = cache.header(entry);
  // An entry that would outlive the zone's new TTL was stored by a guess that has proved wrong.
  if (step.ttl_was_lowered && header.expiry > now_ + step.lifetime + 1) header.expiry = now_;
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

inline void Simulation::look_up(size_t first, size_t last) {
  const Step& step = steps_.steps[last];
  if (first != last || !steps_.notes.empty() || step.role != Role::kNeeded) {
    look_up_in_full(first, last);
    return;
  }
  // One entry, which is either fresh or missing: the same as below, with one search.
  const Handle entry = find(last, likely_[last % kStepsPerPrefetch]);
  const State state = check(last, entry);
  count(last, state);
  if (state == State::kFresh) return;
  if (history_ != nullptr && !step.is_retry) count_cause(step);
  renew(last, lifetime_of(step), entry, state);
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
    if (history_ != nullptr && !steps_.steps[last].is_retry) count_cause(*first_missing);
  } else if (model_.tracks_freshness) {
    counts_.hits_past_ttl += flaws_.is_past_ttl ? 1 : 0;
    counts_.hits_changed += flaws_.has_changed ? 1 : 0;
  }
  if (state != State::kFresh) fetch(first, last, state);
}

inline void Simulation::count(size_t last, State state) {
  const Step& step = steps_.steps[last];
  const bool is_hit = state != State::kMissing || step.is_retry;
  counts_.all.add(is_hit);
  if (step.is_negative) counts_.negative.add(is_hit);
  if (step.qtype >= by_type_.size()) by_type_.resize(size_t{step.qtype} + 1);
  by_type_[step.qtype].add(is_hit);
  by_cache_[step.cache].add(is_hit);
  if (state == State::kFresh) return;
  if (step.is_retry && state != State::kDueForPrefetch) return;  // counted with its truncation
  ++counts_.upstream_fetches;
  if (state == State::kStale) ++counts_.stale_hits;
  if (state == State::kDueForPrefetch) ++counts_.prefetches;
  if (!is_hit && observer_ != nullptr) observer_->missed(last);
}

[[gnu::noinline]] void Simulation::note_hit(size_t index, EntryNote& note) {
  if (note.prefetch_pays_from != 0 && now_ >= note.prefetch_pays_from) {
    // One from the warm-up was never counted.
    if (note.prefetch_is_counted == is_warm_) --counts_.unused_prefetches;
    note.prefetch_pays_from = 0;
  }
  const Step& step = steps_.steps[index];
  flaws_.is_past_ttl |= now_ >= note.zone_expiry;
  flaws_.has_changed |= step.lifetime != 0 && !step.is_failure &&
                        steps_.notes[index].answer_digest != note.stored.answer_digest;
}

void Simulation::count_cause(const Step& step) {
  MissCause cause = past_of(step).cause_of_absence(now_);
  if (step.ttl_was_lowered && cause == MissCause::kEvicted) cause = MissCause::kExpired;
  if (step.lifetime == 0 && !step.is_truncated && cause != MissCause::kEvicted)
    cause = MissCause::kUncacheable;
  ++counts_.miss_causes[static_cast<size_t>(cause)];
}

void Simulation::fetch(size_t first, size_t last, State state) {
  std::optional<uint32_t> leeway;
  if (state == State::kDueForPrefetch && model_.storage == Storage::kMessagesOverRrsets) {
    const Handle entry = find(last);
    leeway =
        entry == kNoHandle ? 0 : node_of(steps_.steps[last]).cache().header(entry).expiry - now_;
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
  cache::Cache& cache = node_of(step).cache();
  if (lifetime == 0) {
    give_up(step, entry);
    return;
  }
  const uint32_t expiry = now_ + lifetime + (step.has_extra_second ? 1 : 0);
  if (history_ != nullptr)
    past_of(step).note_stored(expiry +
                              (step.is_failure ? 0 : std::min(model_.stale_window, kLongestTtl)));
  if (!model_.renews_when_full && entry != kNoHandle && cache.used() >= capacity_.limit) return;

  const bool is_prefetch = state == State::kDueForPrefetch && step.role == Role::kNeeded;
  const uint32_t prefetch_pays_from = is_prefetch ? cache.header(entry).expiry : 0;
  store(index, expiry, entry);
  if (!steps_.notes.empty()) write_note(step, lifetime, prefetch_pays_from);
}

// Nothing can be stored. An expired entry goes, unless a retry is about to renew it.
[[gnu::noinline]] void Simulation::give_up(const Step& step, Handle entry) {
  const bool keeps_entry = step.is_truncated || !model_.renews_when_full;
  if (entry != kNoHandle && !keeps_entry) node_of(step).cache().remove(entry);
  if (history_ == nullptr) return;
  Past& past = past_of(step);
  if (!keeps_entry || past.cause_of_absence(now_) == MissCause::kFirstSeen) past.note_not_stored();
}

[[gnu::noinline]] void Simulation::write_note(const Step& step, uint32_t lifetime,
                                              uint32_t prefetch_pays_from) {
  EntryNote* note = node_of(step).note(step.hash);
  if (note == nullptr) return;
  const bool takes_credit = prefetch_pays_from != 0 && !std::exchange(prefetch_is_credited_, true);
  if (takes_credit) ++counts_.unused_prefetches;
  *note = {.stored = note->stored,
           .lifetime = lifetime,
           .zone_expiry = now_ + note->stored.zone_lifetime + (step.has_extra_second ? 1 : 0),
           .last_touched = now_,
           .prefetch_pays_from = takes_credit ? prefetch_pays_from : 0,
           .prefetch_is_counted = is_warm_,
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

Past& Simulation::past_of(const Step& step) const {
  return (*history_)[step.hash + mix_bits(step.cache)];  // the first cache adds 0
}

Moment Simulation::moment(uint32_t second) const {
  Moment moment{
      second,
      {during_warmup_.lookups + counts_.all.lookups, during_warmup_.hits + counts_.all.hits}};
  for (const Node& node : nodes_) {
    moment.entries += node.cache().size();
    moment.allocated_bytes += node.cache().allocated_bytes();
  }
  return moment;
}

}  // namespace dnscachesim::replay
