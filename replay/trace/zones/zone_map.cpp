#include "replay/trace/zones/zone_map.h"

#include <cmath>

#include "cache/base/preload.h"
#include "replay/trace/lookup/registered_domain.h"

namespace dnscachesim::replay {

void ZoneMap::add_way_to(wire::Name name, std::vector<Stop>& way) {
  way.push_back({short_hash(wire::Name()), 1});
  bool is_in_domain = false;
  for (wire::Name above; above.size() < name.size();) {
    const bool is_tld = above.is_root();
    above = one_below(name, above.size());
    const uint32_t hash = short_hash(above);
    const bool is_domain = !is_tld && !is_in_domain && !is_public_suffix(above, hash);
    is_in_domain |= is_domain;
    const Facts* known = find(hash);
    if (is_tld || is_domain || (known != nullptr && known->is_zone))
      way.push_back({hash, static_cast<uint8_t>(above.size())});
  }
}

void ZoneMap::preload(wire::Name name) const {
  for (const wire::Name suffix : {likely_domain(name), name})
    preload_line(&slots_[short_hash(suffix) % kSlots]);
}

// The list is slow to search, so its answer is kept.
bool ZoneMap::is_public_suffix(wire::Name name, uint32_t hash) {
  if (const Facts* known = find(hash)) return known->is_public_suffix;
  return claim(hash).is_public_suffix = is_icann_suffix(name);
}

ZoneMap::Facts& ZoneMap::claim(uint32_t name) {
  Facts& slot = slots_[name % kSlots];
  if (slot.name != name) slot = {.name = name};
  return slot;
}

ZoneMap::Facts& ZoneMap::mark_zone(wire::Name apex) {
  const uint32_t hash = short_hash(apex);
  is_public_suffix(apex, hash);
  Facts& facts = claim(hash);
  facts.is_zone = true;
  return facts;
}

ZoneMap::Facts& ZoneMap::facts_of(const Stop& stop) {
  return claim(stop.name);
}

Zone ZoneMap::zone_at(const Stop& stop) {
  const Facts& facts = facts_of(stop);
  return {0, facts.servers != 0 ? facts.delegation_ttl : kAssumedDelegationTtl,
          facts.negative_ttl != 0 ? facts.negative_ttl : usual_negative_ttl_, stop.apex_size,
          facts.servers != 0 ? facts.servers : kAssumedServers};
}

// A zone that has shown none is given the geometric mean of those that have.
void ZoneMap::learn_negative_ttl(Facts& zone, uint32_t ttl) {
  if (ttl == 0 || std::exchange(zone.negative_ttl, ttl) != 0) return;
  log_negative_ttls_ += std::log(ttl);
  usual_negative_ttl_ =
      static_cast<uint32_t>(std::lround(std::exp(log_negative_ttls_ / ++zones_with_negative_ttl_)));
}

}  // namespace dnscachesim::replay
