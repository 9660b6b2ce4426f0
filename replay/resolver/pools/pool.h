// One cache of one resolver, with its own capacity: when its entries answer, and how long they
// stay.
#pragma once

#include <cassert>

#include "cache/cache.h"
#include "replay/resolver/model/answer.h"
#include "replay/resolver/model/model.h"
#include "replay/resolver/model/outcome.h"
#include "replay/resolver/model/reply.h"
#include "replay/resolver/pools/bytes_arena.h"
#include "replay/resolver/pools/entry_notes.h"

namespace dnscachesim::replay {

using cache::Freshness;

/// The model and the tally outlive the pool.
struct PoolPlace {
  const Model& model;
  Tally& tally;
  uint32_t node = 0;
  bool is_observed = false;  ///< the tally's observer hears of its entries
};

template <typename Store>
class Pool {
 public:
  /// What the pool has under a key. It holds until the pool is next changed.
  struct Held {
    cache::Handle entry = cache::kNoHandle;
    Freshness freshness = Freshness::kGone;

    bool exists() const { return entry != cache::kNoHandle; }
    bool is_live() const { return freshness <= Freshness::kDueForPrefetch; }
  };

  Pool(const PoolPlace& place, const typename Store::Spec& spec)
      : store_(spec, place.model.seed),
        model_(place.model),
        stats_(place.tally.stats),
        observer_(place.is_observed ? place.tally.observer : nullptr),
        node_(place.node) {
    if constexpr (!Store::kIsForSimpleModels) {
      if (model_.sweeping == Sweeping::kColdestThenTrim && model_.sweep_interval != 0)
        store_.defer_evictions();
      if (has_metadata())
        store_.on_departure([this](cache::Handle /*entry*/, cache::KeyHash key) {
          forget(key);
          preload_next_to_go();
        });
    }
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  /// Tells the policy nothing.
  Held find(const cache::Key& key, uint32_t now) const {
    const cache::Handle entry = store_.find(key);
    if (entry == cache::kNoHandle) return {};
    const Freshness freshness = cache::freshness_of(store_.header(entry), now, stale_window());
    const bool is_due =
        has_metadata() && freshness == Freshness::kFresh && is_due_for_prefetch(entry, key, now);
    return {entry, is_due ? Freshness::kDueForPrefetch : freshness};
  }

  /// Tells the policy that the entry was asked for.
  void touch(Held held, const cache::Key& key, uint32_t now) {
    if (!has_metadata() || claim_touch(held, key, now)) store_.touch(held.entry, key.hash());
  }

  /// The entry, which is not gone, answers the query or is a link of its chain.
  void serve(Held held, const cache::Key& key, const Query& query, Served& served) {
    assert(held.freshness != Freshness::kGone);
    touch(held, key, query.asked.second);
    store_.serve(held.entry, key, query);
    served.lacks_proofs |= !store_.header(held.entry).has_dnssec;
    if (has_metadata()) count_use(notes_of(key), query.asked.second, served);
  }

  /// Stores a part in place of `held`. Returns whether it was kept.
  bool renew(const AnswerPart& part, uint32_t lifetime, Held held, Instant now,
             RrsetRefs rrsets = {}) {
    assert(lifetime > 0 && lifetime <= kLongestTtl);
    const uint32_t extra = has_extra_second(now) ? 1 : 0;
    const uint32_t expiry = now.second + lifetime + extra;
    if (!model_.renews_when_full && held.exists() && store_.is_full()) {
      report(part, now.second, expiry, 0, false);
      return false;
    }
    if (has_metadata()) {
      // Before the store has it, since making room may evict this very entry.
      EntryNotes& notes = notes_[part.key.hash()];
      notes = {.modelled = notes.modelled,
               .alias_target = notes.alias_target,
               .rrsets = notes.rrsets,
               .serial = held.exists() ? notes.serial : ++serial_,
               .rrset_serial = rrsets.serial,
               .last_use = rrsets.first_use,
               .lifetime = lifetime,
               .ttl_end = expiry - extra,
               .expiry = expiry,
               .zone_expiry = now.second + part.zone_lifetime + extra,
               .last_touched = now.second,
               .is_negative = part.is_negative,
               .is_assumed = part.is_assumed};
      arena_.assign(notes.rrsets, rrsets.hashes);
    }
    return put(part, now.second, expiry, held);
  }

  /// Nothing can be stored. An expired entry goes, unless a retry is about to renew it.
  [[gnu::noinline]] void decline(const AnswerPart& part, Held held, uint32_t now) {
    const bool keeps_entry = part.is_truncated || !model_.renews_when_full;
    if (held.exists() && !keeps_entry) store_.remove(held.entry);
    if (observer_ != nullptr) observer_->declined(node_, part.key.hash(), now, keeps_entry);
  }

  /// The entry was prefetched just now. That counts as unused until a hit from `pays_from` on.
  void mark_prefetched(const cache::Key& key, uint32_t now, uint32_t pays_from) {
    EntryNotes* notes = notes_.find(key.hash());
    if (notes == nullptr) return;
    ++stats_.unused_prefetches;
    notes->prefetch_pays_from = pays_from;
    notes->prefetch_is_counted = now >= model_.warmup;
  }

  /// The entry gains the part's DNSSEC records, and keeps its expiry. Not if the alias has moved.
  void add_proofs(const AnswerPart& part, uint32_t now) {
    const Held held = find(part.key, now);
    if (held.freshness == Freshness::kGone) return;
    const auto& header = store_.header(held.entry);
    if (!header.has_dnssec && !header.is_failure && alias_target(part.key) == part.alias_target)
      put(part, now, header.expiry, held);
  }

  /// An entry that would outlive the part's new TTL was stored by a guess that has proved wrong.
  void end_if_outliving(const AnswerPart& part, uint32_t now) {
    const cache::Handle entry = store_.find(part.key);
    if (entry == cache::kNoHandle || expiry_of({entry}) <= now + part.lifetime + 1) return;
    store_.end_now(entry, part.key.hash(), now);
    if (has_metadata()) notes_of(part.key).expiry = now;
    if (observer_ != nullptr) observer_->cut_short(node_, part.key.hash(), now);
  }

  /// Of the entry under `key`, if it is an alias by itself. Lasts until the pool is next changed.
  std::optional<wire::Name> alias_target(const cache::Key& key) const {
    const EntryNotes* notes = has_metadata() ? notes_.find(key.hash()) : nullptr;
    if (notes == nullptr || notes->alias_target == cache::kNoHandle) return std::nullopt;
    return wire::Name(arena_.at(notes->alias_target));
  }

  /// These need `Model::needs_metadata`, and last until the pool is next changed.
  const EntryNotes* find_notes(cache::KeyHash key) const { return notes_.find(key); }
  EntryNotes& notes_of(const cache::Key& key) const {
    assert(notes_.find(key.hash()) != nullptr);
    return *notes_.find(key.hash());
  }
  RrsetRefs rrsets_of(const cache::Key& key) const {
    const EntryNotes& notes = notes_of(key);
    return {arena_.at(notes.rrsets), notes.rrset_serial};
  }
  /// Of the entry that was used longest ago; none unless the policy keeps that order.
  std::pair<cache::Handle, const EntryNotes*> coldest() const requires(!Store::kIsForSimpleModels) {
    const cache::Victim cold = store_.coldest();
    return {cold.entry, cold.entry != cache::kNoHandle ? notes_.find(cold.hash) : nullptr};
  }
  /// That of the last key to come in.
  uint32_t serial() const { return serial_; }

  /// A hint that the key will soon be looked for.
  void preload(cache::KeyHash key) const {
    store_.preload(key);
    notes_.preload(key);
  }
  /// The hint that follows. Gives the entry's expiry, or 0.
  uint32_t preload_entry(cache::KeyHash key) const {
    const EntryNotes* notes = notes_.find(key);
    if (notes == nullptr) return 0;
    store_.preload_entry(key);
    arena_.preload(notes->rrsets);
    return notes->expiry;
  }

  uint32_t expiry_of(Held held) const {
    return held.exists() ? store_.header(held.entry).expiry : 0;
  }
  bool is_failure(Held held) const { return store_.header(held.entry).is_failure; }

  Store& store() { return store_; }
  const Store& store() const { return store_; }

  /// Adds its figures to those of the same pool at other nodes.
  void add_to(PoolOutcome& outcome) const {
    outcome.entries += store_.size();
    outcome.modelled.add(modelled_);
    outcome.evictions += store_.evictions();
    outcome.peak_entries = std::max(outcome.peak_entries, peak_entries_);
    outcome.peak_allocated_bytes =
        std::max(outcome.peak_allocated_bytes, store_.peak_allocated_bytes());
    outcome.peak_measured_bytes =
        std::max(outcome.peak_measured_bytes, store_.peak_resident_bytes());
    outcome.peak_setting_bytes = std::max(outcome.peak_setting_bytes, peak_setting_bytes_);
    outcome.peak_resident_bytes = std::max(outcome.peak_resident_bytes, peak_resident_bytes_);
  }

 private:
  uint32_t stale_window() const { return Store::kIsForSimpleModels ? 0 : model_.stale_window; }
  bool has_metadata() const { return !Store::kIsForSimpleModels && needs_metadata_; }

  bool has_extra_second(Instant now) const {
    if (Store::kIsForSimpleModels || model_.expiry != Expiry::kFromInstant)
      return model_.expiry == Expiry::kLastSecond;
    return now.exact - std::chrono::seconds(now.second) >= std::chrono::milliseconds(500);
  }

  [[gnu::noinline]] bool is_due_for_prefetch(cache::Handle entry, const cache::Key& key,
                                             uint32_t now) const {
    if (!model_.prefetch.is_on() || is_failure({entry})) return false;
    const EntryNotes& notes = notes_of(key);
    return !notes.is_assumed && (model_.prefetches_negative || !notes.is_negative) &&
           model_.prefetch.is_due(notes.lifetime, notes.ttl_end - now);
  }

  // An entry that is about to be fetched again is as good as new, however lately it was touched.
  bool claim_touch(Held held, const cache::Key& key, uint32_t now) {
    if (model_.touch_interval == 0) return true;
    uint32_t& last_touched = notes_of(key).last_touched;
    if (now - last_touched < model_.touch_interval && held.freshness == Freshness::kFresh)
      return false;
    last_touched = now;
    return true;
  }

  void count_use(EntryNotes& notes, uint32_t now, Served& served) {
    served.is_past_ttl |= now >= notes.zone_expiry;
    served.is_assumed |= notes.is_assumed;
    served.has_alias |= notes.alias_target != cache::kNoHandle;
    served.digest += notes.digest;
    if (notes.prefetch_pays_from == 0 || now < notes.prefetch_pays_from) return;
    notes.prefetch_pays_from = 0;
    if (notes.prefetch_is_counted) --stats_.unused_prefetches;
  }

  bool put(const AnswerPart& part, uint32_t now, uint32_t expiry, Held held) {
    if (has_metadata()) {
      EntryNotes& notes = notes_of(part.key);
      modelled_.add(std::exchange(notes.modelled, part.modelled), -1);
      modelled_.add(part.modelled);
      notes.digest = part.digest;
      arena_.assign(notes.alias_target, part.alias_target ? part.alias_target->bytes() : Bytes());
    }
    const uint32_t replaced_expiry = expiry_of(held);
    const bool was_kept = store_.put(part,
                                     {.now = now,
                                      .expiry = expiry,
                                      .has_dnssec = part.has_dnssec,
                                      .is_failure = part.is_failure,
                                      .weight = std::max<uint32_t>(1, part.modelled.setting),
                                      .stale_window = stale_window()},
                                     held.entry);
    peak_entries_ = std::max(peak_entries_, store_.size());
    if (has_metadata()) {
      if (!was_kept) forget(part.key.hash());
      peak_setting_bytes_ = std::max(peak_setting_bytes_, modelled_.setting);
      peak_resident_bytes_ = std::max(peak_resident_bytes_, modelled_.resident);
    }
    assert(!has_metadata() || notes_.size() == store_.size());
    report(part, now, expiry, replaced_expiry, was_kept);
    return was_kept;
  }

  void report(const AnswerPart& part, uint32_t now, uint32_t expiry, uint32_t replaced_expiry,
              bool was_kept) const {
    if (observer_ == nullptr) return;
    const uint32_t stale_for = part.is_failure ? 0 : std::min(stale_window(), kLongestTtl);
    observer_->offered(node_, {part.key.hash(), now, expiry, expiry + stale_for, replaced_expiry,
                               was_kept, part.is_assumed});
  }

  void preload_next_to_go() const requires(!Store::kIsForSimpleModels) {
    constexpr size_t kAhead = 3;
    const cache::Cache& cache = store_.cache();
    cache::Handle entry = cache::kNoHandle;
    for (size_t i = 0; i < kAhead; ++i) {
      entry = cache.warmer_than(entry);
      if (entry == cache::kNoHandle) return;
    }
    preload(cache.hash(entry));
    cache.preload_entry(cache.warmer_than(entry));
  }

  void forget(cache::KeyHash key) {
    EntryNotes* notes = notes_.find(key);
    if (notes == nullptr) return;
    modelled_.add(notes->modelled, -1);
    arena_.assign(notes->alias_target, {});
    arena_.assign(notes->rrsets, {});
    notes_.erase(key);
  }

  Store store_;
  const Model& model_;
  Stats& stats_;
  Observer* const observer_;
  const uint32_t node_;
  const bool needs_metadata_ = model_.needs_metadata();
  cache::HashTable<EntryNotes> notes_;
  BytesArena arena_;
  uint32_t serial_ = 0;
  ModelledBytes modelled_;
  uint64_t peak_entries_ = 0;
  uint64_t peak_setting_bytes_ = 0;
  uint64_t peak_resident_bytes_ = 0;
};

}  // namespace dnscachesim::replay
