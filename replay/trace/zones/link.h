// Where in the DNS an answer comes from.
#pragma once

#include <span>

#include "cache/wire/name.h"

namespace dnscachesim::replay {

/// A zone on the way to a name, whose apex is the last `apex_size` bytes of that name.
struct Zone {
  uint32_t round_trip_micros = 0;
  uint32_t delegation_ttl = 0;
  uint32_t negative_ttl = 0;
  uint8_t apex_size = 1;
  uint8_t servers = 1;
};

inline wire::Name suffix_of(wire::Name name, size_t size) {
  return wire::Name(name.bytes().last(size));
}

/// The ancestor of `name`, or `name` itself, that has one label more than the suffix of this size.
inline wire::Name one_below(wire::Name name, size_t suffix_size) {
  while (!name.is_root() && name.parent().size() > suffix_size) name = name.parent();
  return name;
}

/// A guess at the registered domain, for preloading.
inline wire::Name likely_domain(wire::Name name) {
  return one_below(name, one_below(name, 1).size());
}

/// One name of an alias chain, in lower case.
struct Link {
  wire::Name name;
  std::span<const Zone> zones;  ///< from the root down to the one that answers
  uint8_t absent_size = 0;      ///< of the name's shortest suffix that does not exist; 0 if none

  wire::Name apex(size_t zone) const { return suffix_of(name, zones[zone].apex_size); }
};

}  // namespace dnscachesim::replay
