#include "replay/resolver/fetch/recursion.h"

#include "replay/trace/zones/zone_map.h"

namespace dnscachesim::replay {
namespace {

using Step = Walk::Step;

constexpr uint8_t kMostMinimisedSteps = 10;  // RFC 9156 §2.3

// Assumed: the root, each TLD and one other zone in ten have name servers of their own, and the
// rest share those of a few providers. The addresses of three servers each take room.
constexpr uint32_t kZonesForOneWithOwnServers = 10;
constexpr uint32_t kProviders = 64;
constexpr uint8_t kAddressesPerOperator = 3;

uint32_t operator_of(wire::Name apex) {
  const uint32_t zone = short_hash(apex);
  const bool has_own =
      apex.is_root() || apex.parent().is_root() || zone % kZonesForOneWithOwnServers == 0;
  return has_own ? zone : zone / kZonesForOneWithOwnServers % kProviders;
}

const Link& link_of(const Fetch& fetch) {
  return fetch.answer.links[fetch.walk.link];
}

bool is_at_alias(const Fetch& fetch) {
  return fetch.walk.link + size_t{1} < fetch.answer.links.size();
}

UpstreamQuery ask(Fetch& fetch, Step step, wire::Name name, uint16_t type) {
  Walk& walk = fetch.walk;
  walk.step = step;
  walk.step_size = static_cast<uint8_t>(name.size());
  const Link& link = link_of(fetch);
  const Zone& zone = link.zones[walk.zone];
  // Only the question itself carries the client's subnet.
  const bool is_question = name.size() == link.name.size() && type == fetch.query.type;
  cache::KeyBuffer bytes;
  const cache::Key question = is_question ? fetch.query.key.with(name, type, bytes)
                                          : cache::Key::encode({name, type}, bytes.data());
  return {short_hash(link.apex(walk.zone)),
          operator_of(link.apex(walk.zone)),
          question.hash(),
          zone.servers,
          Micros(zone.round_trip_micros),
          step == Step::kAnswer && !is_at_alias(fetch)};
}

void go_to_next_link(Walk& walk) {
  ++walk.link;
  walk.reached = 0;
}

}  // namespace

std::optional<UpstreamQuery> Recursion::next_query(Fetch& fetch, uint32_t now) {
  for (Walk& walk = fetch.walk; walk.link < fetch.answer.links.size(); go_to_next_link(walk)) {
    const bool descends_first = rules_.minimises && rules_.minimises_above_aliases &&
                                is_at_alias(fetch) && !walk.skips_cache;
    if (descends_first) {
      if (const auto query = next_step_down(fetch, now)) return query;
    }
    if (descends_first || (walk.reached == 0 && !walk.skips_cache)) {
      const Holding held = holding(fetch, now);
      if (held == Holding::kTheRest) break;
      if (held == Holding::kAlias) continue;
    }
    if (const auto query = next_step_down(fetch, now)) return query;
    return ask(fetch, Step::kAnswer, link_of(fetch).name, fetch.query.type);
  }
  return std::nullopt;
}

// Empty when only the link's own question is left.
std::optional<UpstreamQuery> Recursion::next_step_down(Fetch& fetch, uint32_t now) {
  Walk& walk = fetch.walk;
  const Link& link = link_of(fetch);
  if (walk.reached == 0) start_link(walk, link, now);
  const uint16_t qtype = fetch.query.type;
  while (walk.reached < link.name.size()) {
    const bool minimises = walk.minimised_steps_left > 0;
    const wire::Name name = minimises ? one_below(link.name, walk.reached) : link.name;
    const bool is_whole = name.size() == link.name.size();
    const bool hides_type = minimises && rules_.minimises_type && qtype != wire::type::kDs;
    const uint16_t type = !is_whole || hides_type ? rules_.step_type : qtype;

    const size_t child = walk.zone + size_t{1};
    if (child < link.zones.size() && link.zones[child].apex_size <= name.size()) {
      if (!has_delegation(link.apex(child), now)) return ask(fetch, Step::kReferral, name, type);
      walk.reached = link.zones[++walk.zone].apex_size;
    } else if ((is_whole && type == qtype) || (rules_.reuses_steps && has_step(name, now))) {
      walk.reached = static_cast<uint8_t>(name.size());
    } else {
      // An alias answers a question of any type.
      const bool gets_alias = is_whole && is_at_alias(fetch);
      return ask(fetch, gets_alias ? Step::kAnswer : Step::kMinimised, name, type);
    }
  }
  return std::nullopt;
}

void Recursion::start_link(Walk& walk, const Link& link, uint32_t now) {
  size_t zone = link.zones.size() - 1;
  while (zone > 0 && !has_delegation(link.apex(zone), now)) --zone;
  walk.zone = static_cast<uint8_t>(zone);
  walk.reached = link.zones[zone].apex_size;
  walk.minimised_steps_left = rules_.minimises ? kMostMinimisedSteps : 0;
}

void Recursion::receive(Fetch& fetch, Instant now) {
  Walk& walk = fetch.walk;
  const Link& link = link_of(fetch);
  if (walk.minimised_steps_left > 0) --walk.minimised_steps_left;
  if (walk.step == Step::kReferral) {
    store_delegation(link, ++walk.zone, now);
    walk.reached = link.zones[walk.zone].apex_size;
    return;
  }
  if (walk.step == Step::kMinimised) {
    store_step(fetch, now);
    return;
  }

  if (rules_.root_denial_covers_tld && link.zones.size() == 1 && link.absent_size != 0) {
    cache_.store(assumed_.denial(one_below(link.name, 1), kEveryType, wire::rcode::kNxDomain, {},
                                 link.zones.front()),
                 Freshness::kGone, now);
  }
  // Only the first link stands for a prefetch.
  const bool is_later_refresh = std::exchange(walk.has_stored, true) && !fetch.is_for_client();
  if (is_stored_as(Storage::kRrsets) || is_at_alias(fetch))
    store_link(fetch.answer, walk.link, is_later_refresh ? Freshness::kStale : fetch.asked_as, now);
  if (is_stored_as(Storage::kRrsets)) walk.skips_cache = false;
  go_to_next_link(walk);
}

// The first of several fetches that waited for one referral stores it.
void Recursion::store_delegation(const Link& link, size_t zone, Instant now) {
  const wire::Name apex = link.apex(zone);
  if (has_delegation(apex, now.second)) return;
  const AnswerPart& part = assumed_.delegation(apex, link.zones[zone]);
  if (is_stored_as(Storage::kMessagesOverRrsets)) {
    cache_.pools().rrsets().share(part, now, std::nullopt);
  } else {
    Pool<CacheStore>& pool = cache_.pools().for_delegations();
    const auto held = pool.find(part.key, now.second);
    if (held.exists()) pool.touch(held, part.key, now.second);
    if (part.lifetime > 0) pool.renew(part, part.lifetime, held, now);
  }

  tally_.count_upstream_queries(now.second, rules_.server_lookups);
  tally_.stats.server_lookups += rules_.server_lookups;
  for (uint8_t number = 0; number < kAddressesPerOperator; ++number)
    cache_.store(assumed_.server_address(operator_of(apex), number), Freshness::kGone, now);
}

// A name above the link's is taken to have no data. Nothing is assumed of the link's own.
void Recursion::store_step(Fetch& fetch, Instant now) {
  Walk& walk = fetch.walk;
  const Link& link = link_of(fetch);
  const wire::Name name = suffix_of(link.name, walk.step_size);
  if (name.size() < link.name.size()) {
    const bool is_absent = link.absent_size != 0 && name.size() >= link.absent_size;
    const uint16_t rcode = is_absent ? wire::rcode::kNxDomain : wire::rcode::kNoError;
    // Unbound keeps no message for a step of another type than the question's.
    const bool keeps_message =
        !is_stored_as(Storage::kMessagesOverRrsets) || fetch.query.type == rules_.step_type;
    cache_.store_if(
        assumed_.denial(name, rules_.step_type, rcode, link.apex(walk.zone), link.zones[walk.zone]),
        Freshness::kGone, now,
        [&](const AnswerPart& part) { return keeps_message || part.role == Role::kShared; });
  }
  walk.reached = walk.step_size;
  // Of a name that does not exist, it is likely that the first step does not either.
  const bool is_in_last_zone = walk.zone + size_t{1} == link.zones.size();
  if ((link.absent_size != 0 && is_in_last_zone) || rules_.stops_at_first_answer)
    walk.minimised_steps_left = 0;
}

void Recursion::store_link(Answer answer, size_t link, Freshness asked_as, Instant now) {
  const size_t links_after = answer.links.size() - 1 - link;
  const bool has_no_whole_chain = is_stored_as(Storage::kRrsets) || answer.links.size() == 1;
  cache_.store_if(answer, asked_as, now, [&](const AnswerPart& part) {
    return part.links_after == links_after && (has_no_whole_chain || part.role != Role::kNeeded);
  });
}

bool Recursion::settle_assumed(const Query& query, Answer answer) {
  if (!rules_.minimises || query.type != rules_.step_type || answer.is_failure() ||
      answer.first_needed().is_truncated)
    return false;
  bool has_settled = false;
  for (size_t link = 0; link < answer.links.size(); ++link) {
    cache::KeyBuffer bytes;
    const cache::Key key = query.key.with(answer.links[link].name, query.type, bytes);
    const auto [pool, held] = cache_.pools().find(key, query.asked.second);
    if (!held.exists() || !pool->notes_of(key).is_assumed) continue;
    const EntryNotes notes = pool->notes_of(key);
    pool->store().remove(held.entry);
    store_link(answer, link, Freshness::kGone,
               Instant::at(std::chrono::seconds(notes.ttl_end - notes.lifetime)));
    has_settled = true;
  }
  return has_settled;
}

Recursion::Holding Recursion::holding(const Fetch& fetch, uint32_t now) {
  if (is_stored_as(Storage::kMessages)) return Holding::kNothing;
  const wire::Name name = link_of(fetch).name;
  const auto is_next = [&](std::optional<wire::Name> target) {
    return target && is_at_alias(fetch) && *target == fetch.answer.links[fetch.walk.link + 1].name;
  };
  const auto use = [&](auto entry, const cache::Key& key) {
    if (!entry.held.is_live() || entry.pool->is_failure(entry.held)) return false;
    if (entry.pool->notes_of(key).is_assumed && key.fields().type != kEveryType) return false;
    cache_.touch(entry, key, now);
    return true;
  };
  cache::KeyBuffer bytes;
  const cache::Key question = fetch.query.key.with(name, fetch.query.type, bytes);

  if (is_stored_as(Storage::kMessagesOverRrsets)) {
    if (use(cache_.find_message(question, now), question)) return Holding::kTheRest;
    return is_next(cache_.pools().rrsets().follow(name, question, now)) ? Holding::kAlias
                                                                        : Holding::kNothing;
  }
  const auto first = cache_.chains().freshest_at(question, now);
  if (!use(first.entry, first.key)) return Holding::kNothing;
  if (!first.target) return Holding::kTheRest;
  if (is_next(first.target)) {
    // A miss renews an alias that is due on its way, as a prefetch would.
    const bool is_renewed =
        first.entry.held.freshness == Freshness::kDueForPrefetch && !rules_.minimises_above_aliases;
    return is_renewed ? Holding::kNothing : Holding::kAlias;
  }
  // The alias has moved since, and answers only if all that it leads to is there.
  bool is_live = true;
  const bool ends = cache_.chains().for_each_link(
      question, now, [&](const auto& link, const cache::Key& /*question*/) {
        is_live = is_live && use(link.entry, link.key);
      });
  return ends && is_live ? Holding::kTheRest : Holding::kNothing;
}

bool Recursion::has_delegation(wire::Name apex, uint32_t now) {
  cache::KeyBuffer bytes;
  const cache::Key key = AssumedAnswers::delegation_key(apex, bytes);
  if (is_stored_as(Storage::kMessagesOverRrsets)) return cache_.pools().rrsets().use(key, now);
  Pool<CacheStore>& pool = cache_.pools().for_delegations();
  const auto held = pool.find(key, now);
  if (held.is_live()) pool.touch(held, key, now);
  return held.is_live();
}

bool Recursion::has_step(wire::Name name, uint32_t now) {
  cache::KeyBuffer bytes;
  const cache::Key question = cache::Key::encode({name, rules_.step_type}, bytes.data());
  const auto use = [&](auto entry, const cache::Key& key) {
    if (entry.held.is_live()) cache_.touch(entry, key, now);
    return entry.held.is_live();
  };
  if (is_stored_as(Storage::kRrsets)) {
    const auto link = cache_.chains().freshest_at(question, now);
    return use(link.entry, link.key);
  }
  return use(cache_.find_message(question, now), question) ||
         (is_stored_as(Storage::kMessagesOverRrsets) &&
          cache_.pools().rrsets().follow(name, question, now));
}

}  // namespace dnscachesim::replay
