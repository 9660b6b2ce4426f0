// The zones that are known or assumed so far.
#pragma once

#include <vector>

#include "cache/key.h"
#include "cache/memory/pages.h"
#include "replay/trace/zones/link.h"

namespace dnscachesim::replay {

/// Each TLD is taken for a zone, as is each domain that the ICANN section of the Public Suffix List
/// says is registered, and each name that was seen to be one. Memory is fixed, so a zone may be
/// forgotten.
class ZoneMap {
 public:
  static constexpr uint32_t kAssumedDelegationTtl = 86400;
  static constexpr uint8_t kAssumedServers = 3;

  /// Zeroes stand for what is not known.
  struct Facts {
    uint32_t name;  ///< a hash
    uint32_t delegation_ttl;
    uint32_t negative_ttl;
    float round_trip_micros;
    float plain_micros;  ///< the last one that was known to be alone in a wait
    uint8_t samples;     ///< of `round_trip_micros`
    uint8_t servers;
    bool is_zone;
    bool is_public_suffix;
  };

  /// One zone on the way to a name.
  struct Stop {
    uint32_t name;
    uint8_t apex_size;
  };

  /// Appends the zones from the root down to the last that holds `name`, whose labels are in lower
  /// case.
  void add_way_to(wire::Name name, std::vector<Stop>& way);

  /// A hint that the way to `name` will soon be asked for.
  void preload(wire::Name name) const;

  Facts& mark_zone(wire::Name apex);
  /// The slot is that zone's until another is asked for.
  Facts& facts_of(const Stop& stop);
  /// With assumptions in place of what is not known, but for the round trip.
  Zone zone_at(const Stop& stop);

  void learn_negative_ttl(Facts& zone, uint32_t ttl);

 private:
  static constexpr size_t kSlots = size_t{1} << 18;
  static constexpr uint32_t kFirstNegativeTtl = 900;  // before any has been seen

  Facts* find(uint32_t name) const {
    return slots_[name % kSlots].name == name ? &slots_[name % kSlots] : nullptr;
  }
  Facts& claim(uint32_t name);
  bool is_public_suffix(wire::Name name, uint32_t hash);

  cache::PageArray<Facts> slots_{kSlots};
  double log_negative_ttls_ = 0;  // their sum, over so many zones
  double zones_with_negative_ttl_ = 0;
  uint32_t usual_negative_ttl_ = kFirstNegativeTtl;
};

/// Never 0, and the same in every run.
inline uint32_t short_hash(wire::Name name) {
  return std::max(1U, cache::stable_half(cache::stable_hash(name.bytes())));
}

}  // namespace dnscachesim::replay
