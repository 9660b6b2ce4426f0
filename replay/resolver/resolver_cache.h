// All that one resolver has cached. It is asked with a question alone, and stores answers as they
// arrive.
#pragma once

#include "replay/resolver/pool.h"
#include "replay/resolver/shared_rrsets.h"

namespace dnscachesim::replay {

template <typename Store>
class ResolverCache {
 public:
  ResolverCache(SiteState& site, const typename Store::Spec& spec, uint32_t node)
      : pool_(site, spec, node), model_(site.model), shared_rrsets_(site.model) {
    if (model_.has_negative_pool) negative_pool_.emplace(site, spec, node);
  }

  /// Gives the worst freshness along the chain, and tells `reply` what was served. Each entry that
  /// it passes counts as used, even if a later link is missing.
  Freshness ask(const Query& query, Reply& reply) {
    if (is_stored_as(Storage::kRrsets)) return follow_chain(query, reply);
    return serve(find(query.key, query.asked.second), query.key, query, reply);
  }

  /// After `ask`: the question, under the first name of its chain that was not fresh.
  const cache::Key& link_to_fetch(const Query& query) const {
    return is_stored_as(Storage::kRrsets) ? link_ : query.key;
  }

  /// Whether live shared aliases lead from the question to a live message.
  bool can_rebuild(const Query& query) {
    return is_stored_as(Storage::kMessagesOverRrsets) && follow_shared_aliases(query);
  }

  /// `asked_as` is what the lookup found that made the resolver fetch this.
  void store(Answer answer, Freshness asked_as, Instant now) {
    // A failure does not displace data that can still be served (RFC 8767 §4).
    if (answer.is_failure() && asked_as != Freshness::kGone) return;
    Arrival arrival{now, asked_as != Freshness::kGone, asked_as == Freshness::kDueForPrefetch};
    if (is_stored_as(Storage::kMessagesOverRrsets)) {
      store_over_rrsets(answer, arrival);
      return;
    }
    for (const AnswerPart& part : answer.parts) store(part, part.lifetime, arrival);
  }

  /// The first part that the cache lacked, of an answer that has not been stored yet. There may
  /// be none, if a cached alias has moved since and led elsewhere.
  const AnswerPart* first_lacking(Answer answer, uint32_t now) {
    if (!is_stored_as(Storage::kRrsets) || answer.parts.size() == 1) return &answer.first_needed();
    const auto lacking = std::ranges::find_if(answer.parts, [&](const AnswerPart& part) {
      return part.role == Role::kNeeded && pool_.find(part.key, now).freshness == Freshness::kGone;
    });
    return lacking != answer.parts.end() ? &*lacking : nullptr;
  }

  Pool<Store>& pool_for(const AnswerPart& part) {
    return has_negative_pool() && (part.is_negative || part.is_failure) ? *negative_pool_ : pool_;
  }
  Pool<Store>& main_pool() { return pool_; }

  template <typename Visitor>
  void for_each_pool(Visitor visit) {
    visit(pool_);
    if (has_negative_pool()) visit(*negative_pool_);
  }

 private:
  using Held = typename Pool<Store>::Held;

  struct Entry {
    Pool<Store>* pool;
    Held held;
  };

  // What answers at one name of a chain.
  struct Link {
    Entry entry;
    cache::Key key;
    std::optional<wire::Name> target;  // if it is an alias
  };

  struct Arrival {
    Instant now;
    bool was_served;            // the lookup was a hit, and has touched the needed entries
    bool prefetch_is_unmarked;  // one entry stands for a prefetch that renews several
  };

  bool is_stored_as(Storage storage) const {
    return (Store::kIsForSimpleModels ? Storage::kMessages : model_.storage) == storage;
  }
  bool has_negative_pool() const { return !Store::kIsForSimpleModels && negative_pool_; }

  // Of two that are as fresh, the negative one answers.
  Entry find(const cache::Key& key, uint32_t now) {
    const Entry entry{&pool_, pool_.find(key, now)};
    if (!has_negative_pool()) return entry;
    const Entry negative{&*negative_pool_, negative_pool_->find(key, now)};
    return negative.held.freshness <= entry.held.freshness ? negative : entry;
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
    cache::KeyBuffer later_bytes;
    cache::Key question = link_ = query.key;
    for (int aliases = 0; aliases <= kMostAliases; ++aliases) {
      const Link link = freshest_at(question, query);
      worst = std::max(worst, serve(link.entry, link.key, query, reply));
      if (!link.target) return worst;
      const bool is_fresh_so_far = worst == Freshness::kFresh;
      question =
          query.key.with(*link.target, query.type, is_fresh_so_far ? link_bytes_ : later_bytes);
      if (is_fresh_so_far) link_ = question;
    }
    link_ = query.key;
    return Freshness::kGone;
  }

  // Of the type asked for, an NXDOMAIN and an alias; the first of these, if they are as fresh.
  Link freshest_at(const cache::Key& question, const Query& query) {
    const uint32_t now = query.asked.second;
    const cache::Key denial = question.with(question.name(), kEveryType, denial_bytes_);
    const cache::Key alias = question.with(question.name(), wire::type::kCname, alias_bytes_);
    for (const cache::Key* key : {&question, &denial, &alias}) pool_.preload(key->hash());

    Link best{find(question, now), question};
    const auto consider = [&](const cache::Key& key, std::optional<wire::Name> target) {
      if (best.entry.held.freshness == Freshness::kFresh) return;
      const Entry entry = find(key, now);
      if (entry.held.freshness < best.entry.held.freshness) best = {entry, key, target};
    };
    if (model_.nxdomain_covers_types) consider(denial, std::nullopt);
    if (best.entry.held.freshness != Freshness::kFresh && query.type != wire::type::kAny) {
      if (const auto target = pool_.alias_target(alias)) consider(alias, target);
    }
    return best;
  }

  [[gnu::noinline]] bool follow_shared_aliases(const Query& query) {
    const uint32_t now = query.asked.second;
    std::optional<wire::Name> name = query.key.name();
    for (int aliases = 0; aliases < kMostAliases; ++aliases) {
      name = shared_rrsets_.alias_target(*name, query.key, now);
      if (!name) break;
      cache::KeyBuffer bytes;
      const cache::Key key = query.key.with(*name, query.type, bytes);
      const Held held = pool_.find(key, now);
      if (held.freshness >= Freshness::kStale || pool_.is_failure(held)) continue;
      pool_.touch(held, key, now);
      return true;
    }
    return false;
  }

  // A prefetch renews only those RRsets that would not outlast the message that it replaces.
  [[gnu::noinline]] void store_over_rrsets(Answer answer, Arrival arrival) {
    const uint32_t now = arrival.now.second;
    std::optional<uint32_t> must_outlast;
    if (arrival.prefetch_is_unmarked)
      must_outlast = std::max(now, pool_.expiry_of(pool_.find(answer.first_needed().key, now)));
    uint32_t left = kLongestTtl;
    for (const AnswerPart& part : answer.parts) {
      if (part.role == Role::kShared) {
        left = std::min(left, shared_rrsets_.share(part, now, must_outlast));
      } else {
        store(part, std::min(left, part.lifetime), arrival);
      }
    }
  }

  void store(const AnswerPart& part, uint32_t lifetime, Arrival& arrival) {
    const uint32_t now = arrival.now.second;
    Pool<Store>& pool = pool_for(part);
    const Held held = pool.find(part.key, now);
    const bool is_gone = held.freshness == Freshness::kGone;
    const bool was_touched = !is_gone && arrival.was_served && part.role == Role::kNeeded;
    if (held.exists() && !was_touched) pool.touch(held, part.key, now);
    if (lifetime == 0) {
      if (is_gone) pool.decline(part, held, now);
      return;
    }
    if (!is_gone && part.is_failure) return;
    // A fresh entry stays as it is, unless it is an alias that has moved.
    if (held.freshness == Freshness::kFresh && pool.alias_target(part.key) == part.alias_target)
      return;

    const uint32_t old_expiry = pool.expiry_of(held);
    if (pool.renew(part, lifetime, held, arrival.now) &&
        held.freshness == Freshness::kDueForPrefetch && part.role == Role::kNeeded &&
        std::exchange(arrival.prefetch_is_unmarked, false))
      pool.mark_prefetched(part.key, now, old_expiry);
  }

  Pool<Store> pool_;
  const Model& model_;
  std::optional<Pool<Store>> negative_pool_;
  SharedRrsets shared_rrsets_;
  cache::Key link_;
  cache::KeyBuffer link_bytes_;
  cache::KeyBuffer denial_bytes_;  // these two are of the last `Link`
  cache::KeyBuffer alias_bytes_;
};

}  // namespace dnscachesim::replay
