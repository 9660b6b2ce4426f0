// All that one resolver has cached. It is asked with a question alone, and stores answers as they
// arrive.
#pragma once

#include "replay/resolver/pools/cached_chains.h"

namespace dnscachesim::replay {

template <typename Store>
class ResolverCache {
 public:
  using Held = typename Pool<Store>::Held;
  using Entry = typename Pools<Store>::Entry;

  /// `counts_prefetches` is for the cache whose prefetches go upstream.
  ResolverCache(const PoolPlace& place, const typename Store::Spec& spec, bool counts_prefetches)
      : pools_(place, spec),
        model_(place.model),
        chains_(pools_, model_),
        counts_prefetches_(counts_prefetches) {}

  /// Gives the worst freshness along the chain, and tells `reply` what was served. Each entry that
  /// it passes counts as used, even if a later link is missing.
  Freshness ask(const Query& query, Reply& reply) {
    if (is_stored_as(Storage::kRrsets)) return follow_chain(query, reply);
    if (is_stored_as(Storage::kMessagesOverRrsets)) return ask_over_rrsets(query, reply);
    return serve(pools_.find(query.key, query.asked.second), query.key, query, reply);
  }

  /// After `ask`: the question, under the first name of its chain that was not fresh.
  const cache::Key& link_to_fetch(const Query& query) const {
    return is_stored_as(Storage::kRrsets) ? link_ : query.key;
  }
  /// After `ask`: whether the message was there, but an RRset of its had expired.
  bool rrset_had_expired() const { return !Store::kIsForSimpleModels && rrset_had_expired_; }

  /// Whether live shared aliases lead from the question to a live message.
  bool can_rebuild(const Query& query) {
    return is_stored_as(Storage::kMessagesOverRrsets) && follow_shared_aliases(query);
  }

  /// The whole answer under this key. A message that lacks one of its RRsets is gone.
  Entry find_message(const cache::Key& key, uint32_t now) {
    Entry entry = pools_.find(key, now);
    if (is_stored_as(Storage::kMessagesOverRrsets) && entry.held.freshness != Freshness::kGone) {
      const auto state = pools_.rrsets().state_of(entry.pool->rrsets_of(key), now);
      rrset_had_expired_ = state == SharedRrsets::State::kExpired && entry.held.is_live();
      if (state == SharedRrsets::State::kLost || rrset_had_expired_)
        entry.held.freshness = Freshness::kGone;
    }
    return entry;
  }

  /// For an entry that is used with no client being given it.
  void touch(Entry entry, const cache::Key& key, uint32_t now) {
    entry.pool->touch(entry.held, key, now);
    if (is_stored_as(Storage::kMessagesOverRrsets)) touch_rrsets(key, now);
  }

  /// `asked_as` is what the lookup found that made the resolver fetch this.
  void store(Answer answer, Freshness asked_as, Instant now) {
    store_if(answer, asked_as, now, [](const AnswerPart& /*part*/) { return true; });
  }

  template <typename Predicate>
  void store_if(Answer answer, Freshness asked_as, Instant now, Predicate has_arrived) {
    // A failure does not displace data that can still be served (RFC 8767 §4).
    if (answer.is_failure() && asked_as != Freshness::kGone) return;
    Arrival arrival{now, asked_as != Freshness::kGone, asked_as == Freshness::kDueForPrefetch};
    if (is_stored_as(Storage::kMessagesOverRrsets)) {
      store_over_rrsets(answer, arrival, has_arrived);
      return;
    }
    for (const AnswerPart& part : answer.parts) {
      if (has_arrived(part)) store(part, part.lifetime, arrival);
    }
  }

  /// The first part that the cache lacked, of an answer that has not been stored yet. There may
  /// be none, if a cached alias has moved since and led elsewhere.
  const AnswerPart* first_lacking(Answer answer, uint32_t now) {
    if (!is_stored_as(Storage::kRrsets) || answer.parts.size() == 1) return &answer.first_needed();
    const auto lacking = std::ranges::find_if(answer.parts, [&](const AnswerPart& part) {
      return part.role == Role::kNeeded &&
             pools_.find(part.key, now).held.freshness == Freshness::kGone;
    });
    return lacking != answer.parts.end() ? &*lacking : nullptr;
  }

  Pools<Store>& pools() { return pools_; }
  CachedChains<Store>& chains() { return chains_; }
  const Model& model() const { return model_; }

 private:
  struct Arrival {
    Instant now;
    bool was_served;            // the lookup was a hit, and has touched the needed entries
    bool prefetch_is_unmarked;  // one entry stands for a prefetch that renews several
  };

  bool is_stored_as(Storage storage) const {
    return (Store::kIsForSimpleModels ? Storage::kMessages : model_.storage) == storage;
  }

  static Freshness serve(Entry entry, const cache::Key& key, const Query& query, Reply& reply) {
    reply.served.is_whole = entry.held.freshness != Freshness::kGone;
    if (entry.held.freshness == Freshness::kGone) return Freshness::kGone;
    entry.pool->serve(entry.held, key, query, reply.served);
    reply.is_failure = entry.pool->is_failure(entry.held);
    return entry.held.freshness;
  }

  [[gnu::noinline, gnu::flatten]] Freshness follow_chain(const Query& query, Reply& reply) {
    Freshness worst = Freshness::kFresh;
    link_ = query.key;
    const auto visit = [&](const auto& link, const cache::Key& question) {
      if (worst == Freshness::kFresh && link.entry.held.freshness != Freshness::kFresh) {
        const uint8_t* end = put_bytes(link_bytes_.data(), question.bytes());
        link_ = {{link_bytes_.data(), end}, question.name().size(), question.hash()};
      }
      worst = std::max(worst, serve(link.entry, link.key, query, reply));
    };
    if (chains_.for_each_link(query.key, query.asked.second, visit)) return worst;
    link_ = query.key;
    return Freshness::kGone;
  }

  [[gnu::noinline, gnu::flatten]] Freshness ask_over_rrsets(const Query& query, Reply& reply) {
    rrset_had_expired_ = false;
    const Entry entry = find_message(query.key, query.asked.second);
    if (entry.held.freshness != Freshness::kGone) touch_rrsets(query.key, query.asked.second);
    return serve(entry, query.key, query, reply);
  }

  void touch_rrsets(const cache::Key& message, uint32_t now) {
    pools_.main().notes_of(message).last_use = pools_.rrsets().uses();
    pools_.rrsets().touch(pools_.main().rrsets_of(message), now);
  }

  // With no size of their own, RRsets have just the room that it takes to lose no message.
  void drop_spare_rrsets() {
    if constexpr (!Store::kIsForSimpleModels) {
      if (model_.rrset_pool.own || pools_.main().store().evictions() == 0) return;
      if (const EntryNotes* message = pools_.main().coldest().second)
        pools_.rrsets().keep_since(message->last_use);
    }
  }

  [[gnu::noinline]] bool follow_shared_aliases(const Query& query) {
    const uint32_t now = query.asked.second;
    std::optional<wire::Name> name = query.key.name();
    for (int aliases = 0; aliases < kMostAliases; ++aliases) {
      name = pools_.rrsets().follow(*name, query.key, now);
      if (!name) break;
      cache::KeyBuffer bytes;
      const cache::Key key = query.key.with(*name, query.type, bytes);
      const Entry entry = find_message(key, now);
      if (!entry.held.is_live() || entry.pool->is_failure(entry.held)) continue;
      touch(entry, key, now);
      return true;
    }
    return false;
  }

  // A prefetch renews only those RRsets that would not outlast the message that it replaces.
  template <typename Predicate>
  [[gnu::noinline]] void store_over_rrsets(Answer answer, Arrival arrival, Predicate has_arrived) {
    const uint32_t now = arrival.now.second;
    std::optional<uint32_t> must_outlast;
    if (arrival.prefetch_is_unmarked) {
      const Held replaced = pools_.main().find(answer.first_needed().key, now);
      must_outlast = std::max(now, pools_.main().expiry_of(replaced));
    }
    uint32_t left = kLongestTtl;
    shared_keys_.clear();
    first_use_ = pools_.rrsets().uses();
    for (const AnswerPart& part : answer.parts) {
      if (!has_arrived(part)) continue;
      if (part.role != Role::kShared) {
        store(part, std::min(left, part.lifetime), arrival);
        continue;
      }
      const uint32_t copy_left = pools_.rrsets().share(part, arrival.now, must_outlast);
      if (!part.is_aside || model_.messages_end_with_rrsets) left = std::min(left, copy_left);
      if (shared_keys_.size() < RrsetRefs::kMost) shared_keys_.push_back(part.key.hash());
    }
    drop_spare_rrsets();
  }

  void store(const AnswerPart& part, uint32_t lifetime, Arrival& arrival) {
    const uint32_t now = arrival.now.second;
    Pool<Store>& pool = pools_.for_part(part);
    const bool is_over_rrsets = is_stored_as(Storage::kMessagesOverRrsets);
    const Held held = is_over_rrsets ? find_message(part.key, now).held : pool.find(part.key, now);
    const bool is_gone = held.freshness == Freshness::kGone;
    const bool was_touched = !is_gone && arrival.was_served && part.role == Role::kNeeded;
    if (held.exists() && !was_touched) pool.touch(held, part.key, now);
    if (lifetime == 0) {
      if (is_gone && !part.is_assumed) pool.decline(part, held, now);
      return;
    }
    if (!is_gone && stays(pool, held, part, arrival)) return;

    const uint32_t old_expiry = pool.expiry_of(held);
    if (pool.renew(part, lifetime, held, arrival.now, is_over_rrsets ? refs() : RrsetRefs()) &&
        held.freshness == Freshness::kDueForPrefetch && part.role == Role::kNeeded &&
        std::exchange(arrival.prefetch_is_unmarked, false) && counts_prefetches_)
      pool.mark_prefetched(part.key, now, old_expiry);
  }

  // Of an entry that is not gone. A fresh one stays as it is, unless it is an alias that has moved,
  // was assumed, or is a message that has just been missed for want of an RRset.
  [[gnu::noinline]] bool stays(Pool<Store>& pool, Held held, const AnswerPart& part,
                               const Arrival& arrival) const {
    if (part.is_failure || (part.is_assumed && held.is_live())) return true;
    if (held.freshness != Freshness::kFresh) return false;
    if (model_.recursion && pool.notes_of(part.key).is_assumed) return false;
    if (is_stored_as(Storage::kMessagesOverRrsets))
      return arrival.was_served || part.role != Role::kNeeded;
    return pool.alias_target(part.key) == part.alias_target;
  }

  RrsetRefs refs() {
    return {{reinterpret_cast<const uint8_t*>(shared_keys_.data()),
             shared_keys_.size() * sizeof(cache::KeyHash)},
            pools_.rrsets().pool().serial(),
            first_use_};
  }

  Pools<Store> pools_;
  const Model& model_;
  CachedChains<Store> chains_;
  bool counts_prefetches_;
  bool rrset_had_expired_ = false;
  cache::Key link_;
  cache::KeyBuffer link_bytes_;
  std::vector<cache::KeyHash> shared_keys_;  // of the answer that is being stored, so far
  uint32_t first_use_ = 0;
};

}  // namespace dnscachesim::replay
