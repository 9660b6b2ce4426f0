// One resolver. It asks its cache; on a miss it asks upstream, waits, and stores what comes back.
#pragma once

#include "replay/resolver/open_fetches.h"
#include "replay/resolver/resolver_cache.h"

namespace dnscachesim::replay {

/// Where `UpstreamType` is a final class, its calls can be inlined.
template <typename Store, typename UpstreamType = Upstream>
class Resolver {
 public:
  /// `site` and `upstream` outlive it.
  Resolver(SiteState& site, const typename Store::Spec& spec, UpstreamType& upstream, uint32_t node)
      : cache_(site, spec, node),
        site_(site),
        upstream_(upstream),
        fetches_(site.model.joins_fetches) {}

  /// Queries come in the order of their times.
  Reply resolve(const Query& query) {
    receive_until(query.asked.exact);
    // It is filled in place: a copy of what was just written field by field stalls the processor.
    Reply reply{.ready = query.asked.exact};
    const Freshness found = cache_.ask(query, reply);
    if (found == Freshness::kFresh) return reply;
    if (query.is_retry && found != Freshness::kDueForPrefetch) {
      complete_truncated(query, found, reply);
    } else if (found == Freshness::kGone) {
      miss(query, cache_.link_to_fetch(query), reply);
    } else {
      if (found == Freshness::kStale) reply.source = Source::kStaleCache;
      refresh(query, cache_.link_to_fetch(query), found);
    }
    return reply;
  }

  /// Stores the answers that have arrived by then, each at its own time.
  void receive_until(Micros time) {
    if (Store::kIsForSimpleModels) return;
    while (fetches_.has_one_ready_by(time)) receive_next();
  }

  ResolverCache<Store>& cache() { return cache_; }

 private:
  using Source = Reply::Source;

  void miss(const Query& query, const cache::Key& link, Reply& reply) {
    reply.served = {};
    if (cache_.can_rebuild(query)) {
      reply.source = Source::kRebuilt;
      ++site_.stats.rebuilt;
      rebuild(query);
    } else if (const Fetch* fetch = open_fetch_for(query, link)) {
      reply.source = Source::kJoinedFetch;
      reply.is_failure = fetch->is_failure;
      reply.ready = fetch->ready;
      report_joining(query, link, *fetch);
    } else {
      const Reply fetched = upstream_.fetch(query, link);
      reply.source = Source::kFetch;
      reply.is_failure = fetched.is_failure;
      reply.ready = fetched.ready;
      const Miss miss = miss_of(query, fetched.answer);
      report(query, miss);
      await(query, link, Freshness::kGone, miss, fetched);
    }
  }

  // The client has its reply, and a fetch renews what was stale or due.
  [[gnu::noinline]] void refresh(const Query& query, const cache::Key& link, Freshness asked_as) {
    if (open_fetch_for(query, link) != nullptr) return;
    const Reply fetched = upstream_.fetch(query, link);
    if (asked_as == Freshness::kDueForPrefetch) {
      if (fetched.answer.first_needed().lifetime == 0) return;  // nothing to renew it by
      ++site_.stats.prefetches;
    }
    await(query, link, asked_as, miss_of(query, fetched.answer), fetched);
  }

  [[gnu::noinline]] void rebuild(const Query& query) {
    const Answer answer = upstream_.recall(query);
    report(query, miss_of(query, answer));
    if (!answer.is_failure()) store_apart(answer, Freshness::kGone, query.asked);
  }

  // The fetch for the truncated response brought the whole answer, which only its retry shows.
  void complete_truncated(const Query& query, Freshness asked_as, Reply& reply) {
    const Answer answer = upstream_.recall(query);
    store_apart(answer, asked_as, query.asked);
    if (asked_as == Freshness::kGone) reply.is_failure = answer.is_failure();
  }

  // Keeps the rarer paths from growing the common one.
  [[gnu::noinline]] void store_apart(Answer answer, Freshness asked_as, Instant now) {
    cache_.store(answer, asked_as, now);
  }

  const Fetch* open_fetch_for(const Query& query, const cache::Key& link) const {
    return Store::kIsForSimpleModels ? nullptr : fetches_.find(query.key.hash(), link.hash());
  }

  void await(const Query& query, const cache::Key& link, Freshness asked_as, const Miss& miss,
             const Reply& reply) {
    assert(reply.ready >= query.asked.exact);
    ++site_.stats.upstream_fetches;
    if (Store::kIsForSimpleModels || reply.ready == query.asked.exact) {
      cache_.store(reply.answer, asked_as, query.asked);
    } else {
      fetches_.open(
          {{query.key.hash(), link.hash()}, asked_as, miss, reply.ready, reply.is_failure},
          reply.answer);
    }
  }

  [[gnu::noinline]] void receive_next() {
    const auto [fetch, answer] = fetches_.close_next();
    store_apart(answer, fetch.asked_as, Instant::at(fetch.ready));
  }

  Miss miss_of(const Query& query, Answer answer) {
    if (site_.observer == nullptr) return {};
    const AnswerPart* part = cache_.first_lacking(answer, query.asked.second);
    const cache::Key& key = part != nullptr ? part->key : cache_.link_to_fetch(query);
    return {key.hash(), query.asked.second, query.observed.has_lower_ttl,
            part != nullptr && part->lifetime == 0 && !part->is_truncated};
  }

  // It has the cause of the miss that it joins, unless it lacks another link than that one did.
  void report_joining(const Query& query, const cache::Key& link, const Fetch& fetch) {
    if (site_.observer == nullptr) return;
    Miss miss = link.hash() == fetch.link() ? fetch.miss : miss_of(query, upstream_.recall(query));
    if (fetch.asked_as != Freshness::kGone) miss.second = query.asked.second;
    report(query, miss);
  }

  void report(const Query& query, const Miss& miss) const {
    if (site_.observer != nullptr) site_.observer->missed(query, miss);
  }

  ResolverCache<Store> cache_;
  SiteState& site_;
  UpstreamType& upstream_;
  OpenFetches fetches_;
};

}  // namespace dnscachesim::replay
