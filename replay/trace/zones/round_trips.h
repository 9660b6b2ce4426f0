// How far away each zone's servers are, from how long clients waited.
#pragma once

#include "replay/trace/lookup/lookup.h"
#include "replay/trace/zones/zone_map.h"

namespace dnscachesim::replay {

/// One name of a captured chain.
struct SeenLink {
  wire::Name name;
  size_t first_stop = 0;  ///< its zones, in the list of the whole chain's
  size_t end_stop = 0;
  uint32_t ttl = 0;  ///< as the zone set it
  uint32_t seen_ttl = 0;
  uint8_t absent_size = 0;
  bool is_denial = false;
};

/// A wait is the sum of the round trips that the captured resolver made. This infers which those
/// were, from what earlier fetches have brought it, and shares the wait among their zones: most to
/// the zones that are least known. Whether that resolver minimised is voted on by the waits.
class RoundTrips {
 public:
  using Stop = ZoneMap::Stop;

  explicit RoundTrips(ZoneMap& zones) : zones_(zones) {}

  /// Takes the lookups that waited for a fetch, in the order of their queries.
  void learn(const Lookup& lookup, std::span<const SeenLink> links, std::span<const Stop> way);
  /// Of one query to the zone, as the upstream side showed it.
  void learn(const Stop& zone, uint32_t micros);

  /// For a zone that the lookup learned last had to ask, what that took.
  std::optional<uint32_t> last_micros(const Stop& zone) const;
  /// 0 if nothing has been learned.
  uint32_t usual_micros(const Stop& zone) const;

 private:
  static constexpr size_t kSlots = size_t{1} << 19;
  static constexpr uint8_t kMostSamples = 32;  // older ones fade

  // Some queries are sent only by a resolver with a habit.
  enum Habit : uint8_t { kAny, kMinimisesNames, kMinimisesType, kHabits };

  // An answer that the captured resolver has had.
  struct Copy {
    uint32_t subject;
    uint32_t expiry;  // a second
    Micros arrived;
  };

  struct Trips {
    Stop zone;
    std::array<int, kHabits> by_habit{};
    int unlikely = 0;  // whose answers it had, unless the wait says that it has lost them
    double count = 0;
    double micros = 0;  // of each
  };

  bool list_trips(const SeenLink& link, bool is_last, std::span<const Stop> way);
  void add_trip(const Stop& zone, Habit habit, bool is_likely = true);
  bool had(uint32_t subject) const;
  bool lacks(uint32_t subject, uint32_t ttl);
  void vote(double wait);
  void share(double wait);

  bool has(Habit habit) const { return habit == kAny || votes_[habit] >= 0; }
  double usual(const Stop& zone) const;

  ZoneMap& zones_;
  cache::PageArray<Copy> copies_{kSlots};
  std::array<int, kHabits> votes_{0, 10, -1};  // most resolvers minimise names, and few the type
  double mean_micros_ = 0;                     // over zones, of the first time found for each
  double zones_timed_ = 0;

  // Of the lookup that was learned last
  const Lookup* lookup_ = nullptr;
  std::vector<Trips> trips_;
};

}  // namespace dnscachesim::replay
