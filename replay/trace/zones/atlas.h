// Finds the zones behind each answer, from what the input has shown up to then.
#pragma once

#include <deque>

#include "replay/trace/lookup/answer_summary.h"
#include "replay/trace/lookup/sighting.h"
#include "replay/trace/zones/round_trips.h"

namespace dnscachesim::replay {

class Atlas {
 public:
  /// Each counts once a lookup that was answered after it has been learned.
  void hear(std::span<const Sighting> sightings) {
    sightings_.insert(sightings_.end(), sightings.begin(), sightings.end());
  }

  void preload(const Lookup& lookup) const { zones_.preload(lookup.question.name()); }
  /// Takes every lookup in order, with its TTLs recovered.
  void learn(const Lookup& lookup);

  /// Of the lookup that was learned last. The result lasts until the next call of any of these.
  std::span<const Link> links_of(const Lookup& lookup);

 private:
  void learn(const Sighting& sighting);
  void read_chain(const Lookup& lookup);
  void add_link(const Lookup& lookup, wire::Name name, std::optional<size_t> record);
  void end_in_denial(const Lookup& lookup, size_t soa);
  uint32_t zone_ttl(const Lookup& lookup, size_t record) const;

  ZoneMap zones_;
  RoundTrips round_trips_{zones_};
  std::deque<Sighting> sightings_;

  // Of the lookup that was learned last
  bool is_read_ = false;
  bool is_timed_ = false;
  wire::AnswerReader reader_;
  std::span<const wire::Record> records_;
  std::vector<size_t> aliases_;
  std::vector<SeenLink> seen_;
  std::vector<ZoneMap::Stop> way_;  // of all links, one after another
  std::vector<Link> links_;
  std::vector<Zone> link_zones_;
};

}  // namespace dnscachesim::replay
