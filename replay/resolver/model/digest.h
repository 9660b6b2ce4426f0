#pragma once

#include "cache/base/split_mix.h"
#include "cache/key.h"
#include "cache/wire/record.h"

namespace dnscachesim::replay {

/// Of a record's owner, type, class, section and data. Sums of these ignore the records' order.
inline uint64_t digest_of(const wire::Record& record) {
  const uint64_t fields = uint64_t{record.type} << 32 | uint64_t{record.rclass} << 8 |
                          static_cast<uint8_t>(record.section);
  return mix_bits(mix_bits(cache::stable_hash(record.owner.bytes()) + fields) +
                  cache::stable_hash(record.data));
}

}  // namespace dnscachesim::replay
