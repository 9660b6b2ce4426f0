// One cache of one resolver, with its own capacity: when its entries answer, and how long they
// stay.
#pragma once

#include <cassert>

#include "cache/cache.h"
#include "replay/resolver/model/model.h"
#include "replay/resolver/model/observer.h"
#include "replay/resolver/model/stats.h"
#include "replay/resolver/model/upstream.h"
#include "replay/resolver/name_arena.h"

namespace dnscachesim::replay {

using cache::Freshness;

/// What the resolvers of one site share.
struct SiteState {
  Model model;
  Stats stats;
  Observer* observer = nullptr;
};

template <typename Store>
class Pool {
 public:
  /// What the pool has under a key. It holds until the pool is next changed.
  struct Held {
    cache::Handle entry = cache::kNoHandle;
    Freshness freshness = Freshness::kGone;

    bool exists() const { return entry != cache::kNoHandle; }
  };

  Pool(SiteState& site, const typename Store::Spec& spec, uint32_t node)
      : store_(spec, site.model.seed), site_(site), node_(node) {
    if constexpr (!Store::kIsForSimpleModels) {
      if (has_metadata()) store_.on_departure([this](cache::KeyHash key) { forget(key); });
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
    if (has_metadata()) count_use(metadata_of(key), query.asked.second, served);
  }

  /// Stores a part in place of `held`. Returns whether it was kept.
  bool renew(const AnswerPart& part, uint32_t lifetime, Held held, Instant now) {
    assert(lifetime > 0 && lifetime <= kLongestTtl);
    const uint32_t extra = has_extra_second(now) ? 1 : 0;
    const uint32_t expiry = now.second + lifetime + extra;
    if (!model().renews_when_full && held.exists() && store_.is_full()) {
      report(part, now.second, expiry, 0, false);
      return false;
    }
    if (has_metadata()) {
      // Before the store has it, since making room may evict this very entry.
      Metadata& metadata = metadata_[part.key.hash()];
      metadata = {.modelled = metadata.modelled,
                  .alias_target = metadata.alias_target,
                  .lifetime = lifetime,
                  .ttl_end = expiry - extra,
                  .zone_expiry = now.second + part.zone_lifetime + extra,
                  .last_touched = now.second,
                  .is_negative = part.is_negative};
    }
    return put(part, now.second, expiry, held);
  }

  /// Nothing can be stored. An expired entry goes, unless a retry is about to renew it.
  [[gnu::noinline]] void decline(const AnswerPart& part, Held held, uint32_t now) {
    const bool keeps_entry = part.is_truncated || !model().renews_when_full;
    if (held.exists() && !keeps_entry) store_.remove(held.entry);
    if (site_.observer != nullptr)
      site_.observer->declined(node_, part.key.hash(), now, keeps_entry);
  }

  /// The entry was prefetched just now. That counts as unused until a hit from `pays_from` on.
  void mark_prefetched(const cache::Key& key, uint32_t now, uint32_t pays_from) {
    Metadata* metadata = metadata_.find(key.hash());
    if (metadata == nullptr) return;
    ++site_.stats.unused_prefetches;
    metadata->prefetch_pays_from = pays_from;
    metadata->prefetch_is_counted = now >= model().warmup;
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
    store_.header(entry).expiry = now;
    if (site_.observer != nullptr) site_.observer->cut_short(node_, part.key.hash(), now);
  }

  /// Of the entry under `key`, if it is an alias by itself. Lasts until the pool is next changed.
  std::optional<wire::Name> alias_target(const cache::Key& key) const {
    const Metadata* metadata = has_metadata() ? metadata_.find(key.hash()) : nullptr;
    return metadata != nullptr ? alias_targets_.at(metadata->alias_target) : std::nullopt;
  }

  /// A hint that the key will soon be looked for.
  void preload(cache::KeyHash key) const {
    store_.preload(key);
    metadata_.preload(key);
  }

  uint32_t expiry_of(Held held) const {
    return held.exists() ? store_.header(held.entry).expiry : 0;
  }
  bool is_failure(Held held) const { return store_.header(held.entry).is_failure; }

  Store& store() { return store_; }
  const Store& store() const { return store_; }
  const ModelledBytes& modelled() const { return modelled_; }

 private:
  // What the simulator remembers of an entry, beside the cache. Times are seconds.
  struct Metadata {
    ModelledEntryBytes modelled;
    uint32_t digest;
    cache::Handle alias_target;
    uint32_t lifetime;
    uint32_t ttl_end;
    uint32_t zone_expiry;
    uint32_t last_touched;
    uint32_t prefetch_pays_from;  // 0 unless a prefetch has yet to pay off
    bool prefetch_is_counted;     // it came after the warm-up
    bool is_negative;
  };

  const Model& model() const { return site_.model; }
  uint32_t stale_window() const { return Store::kIsForSimpleModels ? 0 : model().stale_window; }
  bool has_metadata() const { return !Store::kIsForSimpleModels && needs_metadata_; }
  Metadata& metadata_of(const cache::Key& key) const {
    assert(metadata_.find(key.hash()) != nullptr);
    return *metadata_.find(key.hash());
  }

  bool has_extra_second(Instant now) const {
    if (Store::kIsForSimpleModels || model().expiry != Expiry::kFromInstant)
      return model().expiry == Expiry::kLastSecond;
    return now.exact - std::chrono::seconds(now.second) >= std::chrono::milliseconds(500);
  }

  [[gnu::noinline]] bool is_due_for_prefetch(cache::Handle entry, const cache::Key& key,
                                             uint32_t now) const {
    if (!model().prefetch.is_on() || is_failure({entry})) return false;
    const Metadata& metadata = metadata_of(key);
    return (model().prefetches_negative || !metadata.is_negative) &&
           model().prefetch.is_due(metadata.lifetime, metadata.ttl_end - now);
  }

  // An entry that is about to be fetched again is as good as new, however lately it was touched.
  bool claim_touch(Held held, const cache::Key& key, uint32_t now) {
    if (model().touch_interval == 0) return true;
    uint32_t& last_touched = metadata_of(key).last_touched;
    if (now - last_touched < model().touch_interval && held.freshness == Freshness::kFresh)
      return false;
    last_touched = now;
    return true;
  }

  void count_use(Metadata& metadata, uint32_t now, Served& served) {
    served.is_past_ttl |= now >= metadata.zone_expiry;
    served.digest += metadata.digest;
    if (metadata.prefetch_pays_from == 0 || now < metadata.prefetch_pays_from) return;
    metadata.prefetch_pays_from = 0;
    if (metadata.prefetch_is_counted) --site_.stats.unused_prefetches;
  }

  bool put(const AnswerPart& part, uint32_t now, uint32_t expiry, Held held) {
    if (has_metadata()) {
      Metadata& metadata = metadata_of(part.key);
      modelled_.add(std::exchange(metadata.modelled, part.modelled), -1);
      modelled_.add(part.modelled);
      metadata.digest = part.digest;
      alias_targets_.assign(metadata.alias_target, part.alias_target);
    }
    const uint32_t replaced_expiry = expiry_of(held);
    const bool was_kept = store_.put(part,
                                     {.now = now,
                                      .expiry = expiry,
                                      .has_dnssec = part.has_dnssec,
                                      .is_failure = part.is_failure,
                                      .weight = std::max<uint32_t>(1, part.modelled.setting)},
                                     held.entry);
    if (!was_kept && has_metadata()) forget(part.key.hash());
    assert(!has_metadata() || metadata_.size() == store_.size());
    report(part, now, expiry, replaced_expiry, was_kept);
    return was_kept;
  }

  void report(const AnswerPart& part, uint32_t now, uint32_t expiry, uint32_t replaced_expiry,
              bool was_kept) const {
    if (site_.observer == nullptr) return;
    const uint32_t stale_for = part.is_failure ? 0 : std::min(stale_window(), kLongestTtl);
    site_.observer->offered(
        node_, {part.key.hash(), now, expiry, expiry + stale_for, replaced_expiry, was_kept});
  }

  void forget(cache::KeyHash key) {
    Metadata* metadata = metadata_.find(key);
    if (metadata == nullptr) return;
    modelled_.add(metadata->modelled, -1);
    alias_targets_.assign(metadata->alias_target, std::nullopt);
    metadata_.erase(key);
  }

  Store store_;
  SiteState& site_;
  const uint32_t node_;
  const bool needs_metadata_ = model().needs_metadata();
  cache::HashTable<Metadata> metadata_;
  NameArena alias_targets_;
  ModelledBytes modelled_;
};

}  // namespace dnscachesim::replay
