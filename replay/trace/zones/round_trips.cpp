#include "replay/trace/zones/round_trips.h"

#include <cmath>

#include "cache/base/split_mix.h"

namespace dnscachesim::replay {
namespace {

constexpr int kMostVotes = 100;  // so that a habit can change

uint32_t subject_of(uint32_t name, uint16_t type) {
  return std::max(1U, static_cast<uint32_t>(mix_bits(uint64_t{name} << 16 | type)));
}

Micros answered_at(const Lookup& lookup) {
  return lookup.time() + Micros(lookup.event.wait_micros);
}

uint32_t second_of(Micros time) {
  return static_cast<uint32_t>(time / std::chrono::seconds(1));
}

}  // namespace

void RoundTrips::learn(const Lookup& lookup, std::span<const SeenLink> links,
                       std::span<const Stop> way) {
  lookup_ = &lookup;
  trips_.clear();
  bool has_joined = false;
  for (const SeenLink& link : links) has_joined = !list_trips(link, &link == &links.back(), way);
  if (has_joined) {  // it waited for only a part of another lookup's fetch
    trips_.clear();
    return;
  }
  if (trips_.empty()) add_trip(way.back(), kAny);
  const double wait = lookup.event.wait_micros;
  vote(wait);
  share(wait);
}

// False if the link's answer was already on its way.
bool RoundTrips::list_trips(const SeenLink& link, bool is_last, std::span<const Stop> way) {
  const uint16_t qtype = lookup_->event.message.qtype();
  const uint32_t name = short_hash(link.name);
  const uint32_t subject = subject_of(name, is_last ? qtype : wire::type::kCname);
  const uint32_t answered = second_of(answered_at(*lookup_));
  Copy& copy = copies_[subject % kSlots];
  const uint32_t expiry = answered + link.seen_ttl;
  const bool is_same = copy.subject == subject && copy.expiry + 1 - expiry <= 2;
  const bool is_on_its_way = is_same && copy.arrived > lookup_->time();
  if (!is_same) copy = {subject, expiry, answered_at(*lookup_)};
  // A new denial may show the TTL that an older copy of its SOA has left.
  const bool has_aged =
      !link.is_denial && link.seen_ttl + 1 + (answered - lookup_->second) < link.ttl;
  if (has_aged || (is_same && !is_on_its_way)) return true;

  size_t zone = link.first_stop;
  for (wire::Name step; step.size() < link.name.size();) {
    step = one_below(link.name, step.size());
    if (zone + 1 < link.end_stop && step.size() == way[zone + 1].apex_size) {
      const Stop& child = way[++zone];
      if (lacks(subject_of(child.name, wire::type::kNs), zones_.zone_at(child).delegation_ttl))
        add_trip(way[zone - 1], kAny);
    } else if (step.size() < link.name.size()) {
      const bool is_asked =
          lacks(subject_of(short_hash(step), 0), zones_.zone_at(way[zone]).negative_ttl);
      add_trip(way[zone], kMinimisesNames, is_asked);
      if (is_asked && link.absent_size != 0 && zone + 1 == link.end_stop)
        break;  // an NXDOMAIN ends it
    } else if (is_last && qtype != wire::type::kA) {
      add_trip(way[zone], kMinimisesType, !had(subject_of(name, wire::type::kA)));
    }
  }
  add_trip(way[zone], kAny);
  return !is_on_its_way;
}

// Whether the resolver had a live answer when it was asked.
bool RoundTrips::had(uint32_t subject) const {
  const Copy& copy = copies_[subject % kSlots];
  return copy.subject == subject && lookup_->second <= copy.expiry &&
         copy.arrived <= lookup_->time();
}

// The opposite. From its reply on, it has one.
bool RoundTrips::lacks(uint32_t subject, uint32_t ttl) {
  Copy& copy = copies_[subject % kSlots];
  if (copy.subject == subject && lookup_->second <= copy.expiry) return !had(subject);
  copy = {subject, second_of(answered_at(*lookup_)) + ttl, answered_at(*lookup_)};
  return true;
}

void RoundTrips::add_trip(const Stop& zone, Habit habit, bool is_likely) {
  auto trips = std::ranges::find(trips_, zone.name, [](const Trips& to) { return to.zone.name; });
  if (trips == trips_.end()) trips = trips_.insert(trips, {zone});
  if (is_likely) ++trips->by_habit[habit];
  if (!is_likely && has(habit)) ++trips->unlikely;
}

// A wait tells only if it was for one zone, whose time is known from waits that no habit bears on.
// A query that the habit calls for may have been cached after all, so a yes counts twice.
void RoundTrips::vote(double wait) {
  if (trips_.size() != 1) return;
  const std::array<int, kHabits>& trips = trips_.front().by_habit;
  float& plain = zones_.facts_of(trips_.front().zone).plain_micros;
  const int extra = trips[kMinimisesNames] + trips[kMinimisesType];
  if (extra == 0 && trips_.front().unlikely == 0) plain = static_cast<float>(wait / trips[kAny]);
  for (const Habit habit : {kMinimisesNames, kMinimisesType}) {
    if (plain == 0 || extra == 0 || trips[habit] != extra) continue;
    const int vote = wait > plain * (trips[kAny] + extra / 2.0) ? 2 : -1;
    votes_[habit] = std::clamp(votes_[habit] + vote, -kMostVotes, kMostVotes);
  }
}

void RoundTrips::share(double wait) {
  const auto doubt = [&](const Trips& trips) {
    return 1.0 / (1 + zones_.facts_of(trips.zone).samples);
  };
  double count = 0;
  for (Trips& trips : trips_) {
    for (const Habit habit : {kAny, kMinimisesNames, kMinimisesType})
      trips.count += has(habit) ? trips.by_habit[habit] : 0;
    count += trips.count;
  }
  std::erase_if(trips_, [](const Trips& trips) { return trips.count == 0; });
  if (Trips& only = trips_.front(); trips_.size() == 1 && zones_.facts_of(only.zone).samples > 0)
    only.count += std::clamp<double>(std::round(wait / usual(only.zone)) - count, 0, only.unlikely);
  if (zones_timed_ == 0) mean_micros_ = wait / count;

  // Each zone's time is scaled by `1 + doubt * stretch`, or all alike if one would get too short.
  double expected = 0;
  double doubtful = 0;
  double most_doubt = 0;
  for (Trips& trips : trips_) {
    trips.micros = usual(trips.zone);
    expected += trips.count * trips.micros;
    doubtful += trips.count * trips.micros * doubt(trips);
    most_doubt = std::max(most_doubt, doubt(trips));
  }
  constexpr double kLeastScale = 0.25;
  const double stretch = std::max((wait - expected) / doubtful, (kLeastScale - 1) / most_doubt);
  const double overall = wait / (expected + stretch * doubtful);
  for (Trips& trips : trips_) {
    const double before = trips.micros;
    trips.micros *= (1 + doubt(trips) * stretch) * overall;
    // The least known zone takes its time as a sample; the others have moved less, and keep that.
    const double sample = before + (trips.micros - before) * most_doubt / doubt(trips);
    learn(trips.zone,
          static_cast<uint32_t>(std::clamp(sample, trips.micros / 2, 2 * trips.micros)));
  }
}

void RoundTrips::learn(const Stop& zone, uint32_t micros) {
  ZoneMap::Facts& facts = zones_.facts_of(zone);
  const auto sample = static_cast<float>(std::max(1U, micros));
  if (facts.samples == 0) mean_micros_ += (sample - mean_micros_) / ++zones_timed_;
  facts.samples = std::min<uint8_t>(facts.samples + 1, kMostSamples);
  facts.round_trip_micros += (sample - facts.round_trip_micros) / static_cast<float>(facts.samples);
}

double RoundTrips::usual(const Stop& zone) const {
  const ZoneMap::Facts& facts = zones_.facts_of(zone);
  return facts.samples != 0 ? facts.round_trip_micros : mean_micros_;
}

uint32_t RoundTrips::usual_micros(const Stop& zone) const {
  return static_cast<uint32_t>(std::lround(usual(zone)));
}

std::optional<uint32_t> RoundTrips::last_micros(const Stop& zone) const {
  for (const Trips& trips : trips_) {
    if (trips.zone.name == zone.name) return static_cast<uint32_t>(std::lround(trips.micros));
  }
  return std::nullopt;
}

}  // namespace dnscachesim::replay
