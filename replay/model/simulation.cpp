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

// Buckets are fetched two strides ahead of the step at work, and entries one.
void Simulation::run(const Steps& steps, const Plan* plan) {
  constexpr size_t kStride = 12;
  steps_ = steps;
  plan_ = plan;
  const std::span<const Step> all = steps.steps;
  size_t first = 0;
  for (size_t ahead = 0; ahead < all.size() + 2 * kStride; ++ahead) {
    if (ahead < all.size()) node_of(all[ahead]).cache().prefetch_bucket(all[ahead].hash);
    // Before the first step these indices wrap around, and so are out of range too.
    if (const size_t i = ahead - kStride; i < all.size())
      node_of(all[i]).cache().prefetch_entry(all[i].hash);
    if (const size_t i = ahead - 2 * kStride; i < all.size() && all[i].ends_lookup) {
      if (all[i].second != now_) advance_to(all[i].second);
      look_up(std::exchange(first, i + 1), i);
    }
  }
  steps_done_ += all.size();
}

void Simulation::advance_to(uint32_t second) {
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

inline Handle Simulation::find(size_t index) const {
  const Step& step = steps_.steps[index];
  return node_of(step).cache().find(plan_ != nullptr ? plan_->key(index)
                                                     : cache::Key::from_hash(step.hash));
}

inline Simulation::State Simulation::state_of(const Step& step, Handle entry) const {
  if (entry == kNoHandle) return State::kMissing;
  const uint32_t expiry = node_of(step).cache().header(entry).expiry;
  if (steps_.notes.empty()) return now_ < expiry ? State::kFresh : State::kMissing;

  const EntryNote& note = *node_of(step).note(step.hash);
  if (now_ >= expiry)
    return now_ - expiry < model_.stale_window && !note.is_failure ? State::kStale
                                                                   : State::kMissing;
  const Prefetch& prefetch = model_.prefetch;
  if (!prefetch.is_on() || note.is_failure || note.lifetime < prefetch.min_lifetime ||
      step.lifetime == 0)
    return State::kFresh;
  const uint32_t left = expiry - now_ - (note.has_extra_second ? 1 : 0);
  // The small addend keeps a product such as 0.29 * 100 from rounding down.
  const double threshold = std::floor(prefetch.share * note.lifetime + 1e-9) + prefetch.seconds;
  return left <= threshold ? State::kDueForPrefetch : State::kFresh;
}

inline Simulation::State Simulation::check(size_t index) {
  current_ = index;
  const Step& step = steps_.steps[index];
  const Handle entry = find(index);
  if (entry == kNoHandle) return State::kMissing;
  cache::Cache& cache = node_of(step).cache();
  cache.touch(entry, step.hash);
  const State state = state_of(step, entry);
  if (state == State::kMissing) return state;

  cache::EntryHeader& header = cache.header(entry);
  header.was_reused = true;
  if (observer_ != nullptr) observer_->served(index, cache, entry);
  if (!steps_.notes.empty()) note_hit(index, *node_of(step).note(step.hash));
  if (step.has_dnssec && !header.has_dnssec && step.lifetime != 0)
    store(index, header.expiry, entry);
  return state;
}

inline void Simulation::look_up(size_t first, size_t last) {
  State state = State::kFresh;
  flaws_ = {};
  for (size_t i = first; i <= last; ++i) {
    if (steps_.steps[i].role == Role::kNeeded) state = std::max(state, check(i));
  }
  const Step& step = steps_.steps[last];
  const bool is_hit = state != State::kMissing || step.is_retry;
  counts_.all.add(is_hit);
  if (step.is_negative) counts_.negative.add(is_hit);
  if (step.qtype >= by_type_.size()) by_type_.resize(size_t{step.qtype} + 1);
  by_type_[step.qtype].add(is_hit);
  by_cache_[step.cache].add(is_hit);
  if (model_.tracks_freshness && state != State::kMissing) {
    counts_.hits_past_ttl += flaws_.is_past_ttl ? 1 : 0;
    counts_.hits_changed += flaws_.has_changed ? 1 : 0;
  }
  if (state == State::kFresh) return;

  if (!is_hit && history_ != nullptr) count_cause(first, last);
  if (!is_hit && observer_ != nullptr) observer_->missed(last);
  if (state == State::kStale) ++counts_.stale_hits;
  if (state == State::kDueForPrefetch || !step.is_retry) ++counts_.upstream_fetches;
  fetch(first, last, state);
}

void Simulation::note_hit(size_t index, EntryNote& note) {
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

// The first entry that is missing decides.
void Simulation::count_cause(size_t first, size_t last) {
  MissCause cause = MissCause::kExpired;
  for (size_t i = first; i <= last; ++i) {
    const Step& step = steps_.steps[i];
    if (step.role != Role::kNeeded || (first != last && state_of(step, find(i)) != State::kMissing))
      continue;
    cause = past_of(step).cause_of_absence(now_);
    if (step.lifetime == 0 && !step.is_truncated && cause != MissCause::kEvicted)
      cause = MissCause::kUncacheable;
    break;
  }
  ++counts_.miss_causes[static_cast<size_t>(cause)];
}

void Simulation::fetch(size_t first, size_t last, State state) {
  std::optional<uint32_t> leeway;
  if (state == State::kDueForPrefetch) {
    ++counts_.prefetches;
    if (model_.storage == Storage::kMessagesOverRrsets) {
      const Handle entry = find(last);
      leeway =
          entry == kNoHandle ? 0 : node_of(steps_.steps[last]).cache().header(entry).expiry - now_;
    }
  }
  prefetch_is_credited_ = state != State::kDueForPrefetch;
  uint32_t shared_left = kLongestTtl;
  for (size_t i = first; i <= last; ++i) {
    const Step& step = steps_.steps[i];
    if (step.role == Role::kShared) {
      shared_left =
          std::min(shared_left, node_of(step).use_shared(step, lifetime_of(step), leeway));
    } else {
      renew(i, std::min(lifetime_of(step), shared_left));
    }
  }
}

void Simulation::renew(size_t index, uint32_t lifetime) {
  current_ = index;
  const Step& step = steps_.steps[index];
  Node& node = node_of(step);
  const Handle entry = find(index);
  const State state = state_of(step, entry);
  if (step.role == Role::kExtra && entry != kNoHandle) node.cache().touch(entry, step.hash);
  // A failure does not displace data that can still be served (RFC 8767 §4).
  const bool is_servable = state != State::kMissing;
  if (state == State::kFresh || (is_servable && (step.is_failure || lifetime == 0))) return;

  if (lifetime == 0) {
    if (step.is_truncated || !model_.renews_when_full) {
      if (history_ != nullptr && past_of(step).cause_of_absence(now_) == MissCause::kFirstSeen)
        past_of(step).note_not_stored();
      return;
    }
    if (history_ != nullptr) past_of(step).note_not_stored();
    if (entry != kNoHandle) node.cache().remove(entry);
    return;
  }
  const uint32_t extra_second = step.has_extra_second ? 1 : 0;
  const uint32_t expiry = now_ + lifetime + extra_second;
  if (history_ != nullptr)
    past_of(step).note_stored(expiry +
                              (step.is_failure ? 0 : std::min(model_.stale_window, kLongestTtl)));
  if (!model_.renews_when_full && entry != kNoHandle && node.cache().used() >= capacity_.limit)
    return;

  const uint32_t old_expiry = entry != kNoHandle ? node.cache().header(entry).expiry : 0;
  store(index, expiry, entry);
  EntryNote* note = node.note(step.hash);
  if (note == nullptr) return;
  const bool takes_credit = state == State::kDueForPrefetch && step.role == Role::kNeeded &&
                            !std::exchange(prefetch_is_credited_, true);
  if (takes_credit) ++counts_.unused_prefetches;
  *note = {.stored = note->stored,
           .lifetime = lifetime,
           .zone_expiry = now_ + note->stored.zone_lifetime + extra_second,
           .prefetch_pays_from = takes_credit ? old_expiry : 0,
           .prefetch_is_counted = is_warm_,
           .has_extra_second = step.has_extra_second,
           .is_failure = step.is_failure};
}

void Simulation::store(size_t index, uint32_t expiry, Handle existing) {
  Node& node = node_of(steps_.steps[index]);
  const auto replaced = existing != kNoHandle
                            ? std::optional(uint32_t{node.cache().header(existing).expiry})
                            : std::nullopt;
  if (node.store(steps_, index, plan_, expiry, existing) && observer_ != nullptr)
    observer_->stored(index, expiry, replaced);
}

uint32_t Simulation::lifetime_of(const Step& step) const {
  if (!assumed_ttl_ || !step.ttl_is_assumed) return step.lifetime;
  return std::min(
      step.is_negative ? model_.ttl.clamp_negative(*assumed_ttl_) : model_.ttl.clamp(*assumed_ttl_),
      kLongestTtl);
}

Past& Simulation::past_of(const Step& step) const {
  return (
      *history_)[model_.nodes == 1 ? step.hash : step.hash + mix_bits(step.cache / model_.pools())];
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
