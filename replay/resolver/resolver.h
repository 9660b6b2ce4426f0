// One resolver. It asks its cache; on a miss it fetches, and stores what comes back.
#pragma once

#include "replay/resolver/capture/captured_internet.h"
#include "replay/resolver/fetch/fetcher.h"

namespace dnscachesim::replay {

template <typename Store>
class Resolver {
 public:
  /// `behind` is empty for the last layer. The references outlive it.
  Resolver(Site& site, const Model& model, const typename Store::Spec& spec, uint32_t node,
           CapturedInternet& internet, AssumedAnswers& assumed, const Behind& behind)
      : cache_({model, site.tally, node, !behind}, spec, !behind),
        tally_(site.tally),
        internet_(internet),
        explain_behind_(behind.explain),
        is_last_(!behind),
        recurses_(model.recursion.has_value()),
        rechecks_aliases_(recurses_ && model.recursion->minimises &&
                          model.recursion->minimises_above_aliases),
        may_answer_at_once_(is_last_ && model.fetches_in_one_step()) {
    if constexpr (!Store::kIsForSimpleModels)
      fetcher_ = std::make_unique<Fetcher>(site, cache_, assumed, behind);
  }

  /// Queries come in the order of their times, and after all that was on the agenda until then.
  Reply resolve(const Query& query) {
    // It is filled in place: a copy of what was just written field by field stalls the processor.
    Reply reply;
    Freshness found = cache_.ask(query, reply);
    if (recurses()) found = look_again(query, found, reply);
    if (found == Freshness::kFresh) return reply;
    if (query.is_retry && is_last() && found != Freshness::kDueForPrefetch) {
      complete_truncated(query, found, reply);
    } else if (found == Freshness::kGone) {
      miss(query, rechecks_aliases() ? query.key : cache_.link_to_fetch(query), reply);
    } else {
      if (found == Freshness::kStale) reply.source = Source::kStaleCache;
      refresh(query, cache_.link_to_fetch(query), found);
    }
    return reply;
  }

  /// For a miss that a layer in front has dealt with. If nothing is lacking here, the entry in
  /// front had expired.
  Miss explain(const Query& query) {
    if (!is_last()) return explain_behind_(query);
    const uint32_t now = query.asked.second;
    const AnswerPart* part = cache_.first_lacking(internet_.answer_to(query), now);
    if (part == nullptr) return {query.key.hash(), now, query.node, true};
    const bool is_held = cache_.find_message(part->key, now).held.freshness != Freshness::kGone;
    return miss_for(*part, query, is_held || cache_.rrset_had_expired());
  }

  void restart(Instant now) requires(!Store::kIsForSimpleModels) {
    fetcher_->restart(now);
    cache_.pools().for_each([](auto& pool, auto... /*unused*/) { pool.store().clear(); });
  }

  ResolverCache<Store>& cache() { return cache_; }

 private:
  using Source = Reply::Source;

  bool is_last() const { return Store::kIsForSimpleModels || is_last_; }
  bool recurses() const { return !Store::kIsForSimpleModels && recurses_; }
  bool rechecks_aliases() const { return !Store::kIsForSimpleModels && rechecks_aliases_; }

  [[gnu::noinline]] Freshness look_again(const Query& query, Freshness found, Reply& reply) {
    if ((found == Freshness::kGone || reply.served.is_assumed) &&
        fetcher_->settle_assumed(query, internet_.answer_to(query)))
      found = cache_.ask(query, reply = {});
    lacked_step_ = rechecks_aliases_ && found < Freshness::kStale && reply.served.has_alias &&
                   !query.is_retry && fetcher_->needs_query(query, internet_.answer_to(query));
    return lacked_step_ ? Freshness::kGone : found;
  }

  void miss(const Query& query, const cache::Key& link, Reply& reply) {
    reply.served = {};
    const bool expired_early =
        query.observed.has_lower_ttl || cache_.rrset_had_expired() || (recurses() && lacked_step_);
    if (cache_.can_rebuild(query)) {
      rebuild(query, expired_early, reply);
    } else if (Fetch* open = open_fetch_for(query, link)) {
      join(query, *open, expired_early, reply);
    } else {
      const Answer answer = internet_.answer_from(link, query);
      const Miss miss = miss_of(query, answer, expired_early);
      if (is_last()) report(query, miss);
      fetch(query, link, Freshness::kGone, answer, miss, reply);
    }
  }

  // The client has its reply, and a fetch renews what was stale or due.
  [[gnu::noinline]] void refresh(const Query& query, const cache::Key& link, Freshness asked_as) {
    if (open_fetch_for(query, link) != nullptr) return;
    const Answer answer = internet_.answer_from(link, query);
    if (asked_as == Freshness::kDueForPrefetch) {
      if (answer.first_needed().lifetime == 0) return;  // nothing to renew it by
      tally_.stats.prefetches += is_last() ? 1 : 0;
    }
    Reply unused;
    fetch(query, link, asked_as, answer, miss_of(query, answer, query.observed.has_lower_ttl),
          unused);
  }

  void fetch(const Query& query, const cache::Key& link, Freshness asked_as, Answer answer,
             const Miss& miss, Reply& reply) {
    if (!Store::kIsForSimpleModels && (!may_answer_at_once_ || query.fetch_micros != 0)) {
      reply = fetcher_->start({query, link.hash(), asked_as, answer, miss});
      return;
    }
    ++tally_.stats.upstream_fetches;
    tally_.count_upstream_queries(query.asked.second, 1);
    cache_.store(answer, asked_as, query.asked);
    reply.source = Source::kFetch;
    reply.is_failure = answer.is_failure();
  }

  [[gnu::noinline]] void rebuild(const Query& query, bool expired_early, Reply& reply) {
    const Answer answer = internet_.answer_to(query);
    reply.source = Source::kRebuilt;
    if (tally_.observer != nullptr)
      report(query, is_last() ? miss_of(query, answer, expired_early) : explain(query));
    if (!answer.is_failure()) store_apart(answer, Freshness::kGone, query.asked);
  }

  // It has the cause of the miss that it joins, unless it lacks another link than that one did.
  [[gnu::noinline]] void join(const Query& query, Fetch& fetch, bool expired_early, Reply& reply) {
    reply.source = Source::kJoinedFetch;
    reply.awaited = &fetch;
    if (tally_.observer == nullptr) return;
    Miss miss =
        is_last() ? miss_of(query, internet_.answer_to(query), expired_early) : explain(query);
    if (miss.key == fetch.miss.key) {
      if (fetch.is_for_client()) miss.second = fetch.miss.second;
      miss.expired_early = miss.expired_early || fetch.miss.expired_early;
      miss.is_uncacheable = fetch.miss.is_uncacheable;
    }
    report(query, miss);
  }

  // The fetch for the truncated response brought the whole answer, which only its retry shows.
  void complete_truncated(const Query& query, Freshness asked_as, Reply& reply) {
    const Answer answer = internet_.answer_to(query);
    store_apart(answer, asked_as, query.asked);
    if (asked_as == Freshness::kGone) reply.is_failure = answer.is_failure();
  }

  // Keeps the rarer paths from growing the common one.
  [[gnu::noinline]] void store_apart(Answer answer, Freshness asked_as, Instant now) {
    cache_.store(answer, asked_as, now);
  }

  Fetch* open_fetch_for(const Query& query, const cache::Key& link) const {
    return Store::kIsForSimpleModels ? nullptr : fetcher_->find(query.key.hash(), link.hash());
  }

  Miss miss_of(const Query& query, Answer answer, bool expired_early) {
    if (tally_.observer == nullptr || !is_last()) return {};
    const AnswerPart* part = recurses() && lacked_step_
                                 ? &answer.first_needed()
                                 : cache_.first_lacking(answer, query.asked.second);
    if (part != nullptr) return miss_for(*part, query, expired_early);
    return {cache_.link_to_fetch(query).hash(), query.asked.second, query.node, expired_early};
  }

  static Miss miss_for(const AnswerPart& part, const Query& query, bool expired_early) {
    return {part.key.hash(), query.asked.second, query.node, expired_early,
            part.lifetime == 0 && !part.is_truncated};
  }

  void report(const Query& query, const Miss& miss) const {
    if (tally_.observer != nullptr && !query.is_refresh) tally_.observer->missed(query, miss);
  }

  ResolverCache<Store> cache_;
  Tally& tally_;
  CapturedInternet& internet_;
  std::unique_ptr<Fetcher> fetcher_;
  std::function<Miss(const Query&)> explain_behind_;
  const bool is_last_;
  const bool recurses_;
  const bool rechecks_aliases_;
  const bool may_answer_at_once_;
  bool lacked_step_ = false;  // of the query at hand, whose chain is whole
};

}  // namespace dnscachesim::replay
