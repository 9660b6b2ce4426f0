#include "replay/trace/zones/atlas.h"

#include "replay/trace/lookup/alias_chain.h"

namespace dnscachesim::replay {

using cache::AnswerKind;

void Atlas::learn(const Lookup& lookup) {
  for (; !sightings_.empty() && sightings_.front().time_ns <= lookup.event.time_ns;
       sightings_.pop_front())
    learn(sightings_.front());
  is_read_ = false;
  is_timed_ = lookup.was_fetched && !lookup.has_failed();
  const bool is_denial = lookup.has_summary && lookup.summary->kind == AnswerKind::kNegative;
  if (is_timed_ || is_denial) read_chain(lookup);
  if (is_timed_) round_trips_.learn(lookup, seen_, way_);
}

void Atlas::learn(const Sighting& sighting) {
  const wire::Name name(sighting.name);
  const bool is_referral = sighting.kind == Sighting::Kind::kReferral;
  if (is_referral) {
    ZoneMap::Facts& zone = zones_.mark_zone(name);
    zone.delegation_ttl = std::min(sighting.ttl, kLongestTtl);
    zone.servers = sighting.servers;
  } else if (sighting.kind == Sighting::Kind::kDenial) {
    zones_.learn_negative_ttl(zones_.mark_zone(name), std::min(sighting.ttl, kLongestTtl));
  }
  if (sighting.wait_micros == 0) return;
  way_.clear();
  zones_.add_way_to(is_referral ? name.parent() : name, way_);
  round_trips_.learn(way_.back(), sighting.wait_micros);
}

void Atlas::read_chain(const Lookup& lookup) {
  is_read_ = true;
  seen_.clear();
  way_.clear();
  wire::Name name = lookup.question.name();
  const bool has_records = !lookup.has_summary || !lookup.summary->rrsets.empty();
  records_ = has_records ? reader_.read(lookup.event.message, name).records : decltype(records_)();
  follow_aliases(records_, name, lookup.event.message.qtype(), aliases_);
  for (const size_t alias : aliases_) {
    add_link(lookup, name, alias);
    name = wire::Name(records_[alias].data);
  }
  const AnswerKind kind = lookup.has_summary ? lookup.summary->kind : AnswerKind::kPositive;
  const auto last = std::ranges::find_if(records_, [&](const wire::Record& record) {
    return kind == AnswerKind::kNegative ? cache::is_negative_soa(record, kind)
                                         : record.owner == name;
  });
  const auto place = static_cast<size_t>(last - records_.begin());
  // The SOAs that are made up for a log's denials name no zone.
  const bool names_zone = kind == AnswerKind::kNegative && last != records_.end() &&
                          lookup.event.detail == formats::Detail::kCaptured &&
                          is_within(name, last->owner);
  if (names_zone) zones_.learn_negative_ttl(zones_.mark_zone(last->owner), zone_ttl(lookup, place));
  add_link(lookup, name, last != records_.end() ? std::optional(place) : std::nullopt);
  if (lookup.event.message.rcode() == wire::rcode::kNxDomain)
    seen_.back().absent_size = static_cast<uint8_t>(name.size());
  if (names_zone) end_in_denial(lookup, place);
}

void Atlas::add_link(const Lookup& lookup, wire::Name name, std::optional<size_t> record) {
  const size_t first_stop = way_.size();
  zones_.add_way_to(name, way_);
  // The parent has a zone's DS records (RFC 4035 §2.4).
  if (lookup.event.message.qtype() == wire::type::kDs && !name.is_root() &&
      way_.back().apex_size == name.size())
    way_.pop_back();
  seen_.push_back({name, first_stop, way_.size(), record ? zone_ttl(lookup, *record) : 0,
                   record ? std::min(records_[*record].ttl, kLongestTtl) : 0});
}

// No zone lies between a denial's SOA and its name. If one was assumed, it does not exist.
void Atlas::end_in_denial(const Lookup& lookup, size_t soa) {
  SeenLink& link = seen_.back();
  link.is_denial = true;
  for (; way_.back().apex_size > records_[soa].owner.size(); way_.pop_back()) {
    if (lookup.event.message.rcode() == wire::rcode::kNxDomain)
      link.absent_size = way_.back().apex_size;
  }
  link.end_stop = way_.size();
}

uint32_t Atlas::zone_ttl(const Lookup& lookup, size_t record) const {
  if (!lookup.has_summary) return lookup.zone_lifetime;
  const Rrset& rrset = lookup.summary->rrsets[lookup.summary->rrset_of(record)];
  return std::min({rrset.ttl, rrset.most_ttl, kLongestTtl});
}

std::span<const Link> Atlas::links_of(const Lookup& lookup) {
  if (!is_read_) read_chain(lookup);
  link_zones_.clear();
  for (const ZoneMap::Stop& stop : way_) {
    const std::optional<uint32_t> own = is_timed_ ? round_trips_.last_micros(stop) : std::nullopt;
    link_zones_.emplace_back(zones_.zone_at(stop)).round_trip_micros =
        own.value_or(round_trips_.usual_micros(stop));
  }
  links_.clear();
  for (const SeenLink& link : seen_) {
    links_.push_back(
        {link.name,
         std::span(link_zones_).subspan(link.first_stop, link.end_stop - link.first_stop),
         link.absent_size});
  }
  return links_;
}

}  // namespace dnscachesim::replay
