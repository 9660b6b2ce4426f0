#include "replay/resolver/fetch/fetcher.h"

namespace dnscachesim::replay {
namespace {

Reply reply_for(Ending ending) {
  return {.source = Reply::Source::kFetch,
          .is_failure = ending != Ending::kAnswered,
          .is_missing = ending == Ending::kNoAnswer};
}

}  // namespace

Fetcher::Fetcher(Site& site, ResolverCache<CacheStore>& cache, AssumedAnswers& assumed,
                 Behind behind)
    : site_(site),
      cache_(cache),
      model_(cache.model()),
      behind_(std::move(behind)),
      open_(model_),
      servers_(site, model_),
      assumed_(assumed) {
  if (model_.recursion) recursion_.emplace(*model_.recursion, cache, assumed_, site.tally);
}

Reply Fetcher::start(const Request& request) {
  const Instant now = request.query.asked;
  if (!behind_ && !make_room(now)) return reply_for(Ending::kNoAnswer);
  Fetch& fetch = open_.draft(request);
  fetch.owner = this;
  if (behind_) return ask_behind(fetch);

  ++site_.tally.stats.upstream_fetches;
  fetch.walk.skips_cache = !fetch.is_for_client();
  const std::optional<Ending> ending =
      plan_query(fetch, now) ? proceed(fetch, now) : Ending::kAnswered;
  if (ending) return reply_for(store(fetch, *ending, now));
  open_.open(fetch);
  return {.source = Reply::Source::kFetch, .awaited = &fetch};
}

Reply Fetcher::ask_behind(Fetch& fetch) {
  Query query = fetch.query;
  query.is_refresh = query.is_refresh || !fetch.is_for_client();
  Reply reply = behind_.resolve(query, fetch.backing);
  ++reply.depth;
  if (reply.awaited == nullptr) {
    if (!reply.is_missing)
      store(fetch, reply.is_failure ? Ending::kServfail : Ending::kAnswered, query.asked);
    return reply;
  }
  open_.open(fetch);
  fetch.miss = reply.awaited->miss;
  std::exchange(reply.awaited, &fetch)->waiters.push_back({query.asked, fetch.ticket()});
  return reply;
}

// The limit holds only from an outage's start until its fetches have ended, since a model with too
// few threads would otherwise fail lookups that the real resolver answered.
bool Fetcher::make_room(Instant now) {
  if (!open_.is_full() || (with_losses_ == 0 && !site_.is_in_outage(now.exact))) return true;
  Fetch* oldest = open_.one_to_oust(now.exact);
  if (oldest != nullptr) end(*oldest, Ending::kNoAnswer, now);
  return oldest != nullptr;
}

// False if it needs no more.
bool Fetcher::plan_query(Fetch& fetch, Instant now) {
  const std::optional<UpstreamQuery> query =
      recursion_ ? recursion_->next_query(fetch, now.second) : UpstreamQuery();
  if (!query) return false;
  fetch.asking = *query;
  fetch.exchange = {};
  fetch.tries = 0;
  // A time that was given is that of the whole fetch, as is that of a failure in the capture.
  const Micros whole(fetch.query.fetch_micros);
  const bool has_failed = fetch.answer.is_failure() || whole > kClientPatience;
  if (!recursion_ || !model_.fetch_time.is_learned || (has_failed && query->is_last))
    fetch.asking.round_trip = std::max(Micros(), fetch.query.asked.exact + whole - now.exact);
  return true;
}

// Sends queries until one must be waited for, and then gives no ending.
std::optional<Ending> Fetcher::proceed(Fetch& fetch, Instant now) {
  for (;;) {
    const std::optional<Exchange> exchange =
        fetch.exchange.is_sent_again ? servers_.send_to(fetch.exchange.server, fetch.asking, now)
                                     : servers_.send(fetch.asking, now);
    if (!exchange) return Ending::kNoAnswer;
    fetch.exchange = *exchange;
    if (exchange->ends > now.exact) {
      const Micros deadline = exchange->is_lost ? deadline_of(fetch) : Micros::max();
      site_.agenda.add(std::clamp(deadline, now.exact, exchange->ends), fetch.ticket());
      return std::nullopt;
    }
    if (const std::optional<Ending> ending = take_response(fetch, now)) return ending;
  }
}

// Or its absence. Gives no ending if there is more to ask.
std::optional<Ending> Fetcher::take_response(Fetch& fetch, Instant now) {
  servers_.close(fetch.exchange, fetch.asking.round_trip);
  if (fetch.exchange.is_lost && fetch.is_open && !std::exchange(fetch.has_lost, true))
    ++with_losses_;
  if (fetch.exchange.is_sent_again) return std::nullopt;
  if (fetch.exchange.is_lost) {
    const bool gives_up =
        ++fetch.tries >= uint32_t{model_.retries.tries_per_server} * fetch.asking.servers ||
        now.exact >= deadline_of(fetch);
    return gives_up ? std::optional(Ending::kNoAnswer) : std::nullopt;
  }
  if (!recursion_) return Ending::kAnswered;
  recursion_->receive(fetch, now);
  return plan_query(fetch, now) ? std::nullopt : std::optional(Ending::kAnswered);
}

void Fetcher::wake(Fetch& fetch, Instant now) {
  std::optional<Ending> ending = take_response(fetch, now);
  if (!ending) ending = proceed(fetch, now);
  if (ending) end(fetch, store(fetch, *ending, now), now);
}

Micros Fetcher::deadline_of(const Fetch& fetch) const {
  const Micros deadline = model_.retries.deadline;
  return deadline != Micros() ? fetch.query.asked.exact + deadline : Micros::max();
}

// Returns how it ends for those who wait.
Ending Fetcher::store(Fetch& fetch, Ending ending, Instant now) {
  if (ending == Ending::kNoAnswer && !model_.retries.caches_failure) return ending;
  if (ending != Ending::kAnswered) {
    cache_.store(assumed_.failure(fetch.query.key), fetch.asked_as, now);
    return Ending::kServfail;
  }
  if (behind_) {
    // Where the capture shows a failure, it is not known what the cache behind has answered.
    if (!fetch.answer.is_failure())
      cache_.store(relayed_.of(fetch.answer, model_, fetch.backing, now.second), fetch.asked_as,
                   now);
    return ending;
  }
  const bool has_stored_links = recursion_ && model_.storage == Storage::kRrsets;
  if (!has_stored_links) cache_.store(fetch.answer, fetch.asked_as, now);
  return fetch.answer.is_failure() ? Ending::kServfail : ending;
}

// NOLINTNEXTLINE(misc-no-recursion): once for each layer in front
void Fetcher::end(Fetch& fetch, Ending ending, Instant now) {
  open_.close(fetch);
  with_losses_ -= fetch.has_lost ? 1 : 0;
  const Micros patience = fetch.has_lost ? model_.retries.discards_after : Micros();
  for (const Waiter& waiter : fetch.waiters) {
    const Micros wait = now.exact - waiter.asked.exact;
    const Ending given = patience != Micros() && wait > patience ? Ending::kNoAnswer : ending;
    if (waiter.front.fetch == nullptr) {
      site_.tally.count_reply(waiter.asked, wait, given != Ending::kAnswered);
    } else if (Fetch* front = waiter.front.get()) {
      front->owner->hear(*front, given, now);
    }
  }
}

// A query that was dropped behind, or answered too late, leaves nothing to cache.
// NOLINTNEXTLINE(misc-no-recursion)
void Fetcher::hear(Fetch& fetch, Ending ending, Instant now) {
  const bool is_lost = ending == Ending::kNoAnswer || now.exact > deadline_of(fetch);
  end(fetch, is_lost ? Ending::kNoAnswer : store(fetch, ending, now), now);
}

void Fetcher::restart(Instant now) {
  open_.for_each([&](Fetch& fetch) { end(fetch, Ending::kNoAnswer, now); });
  servers_.forget_all();
}

}  // namespace dnscachesim::replay
