// What the simulator remembers of an entry, beside the cache.
#pragma once

#include "cache/key.h"
#include "cache/memory/arena.h"
#include "replay/resolver/model/size_model.h"

namespace dnscachesim::replay {

/// Times are seconds.
struct EntryNotes {
  ModelledEntryBytes modelled;
  uint32_t digest;
  cache::Handle alias_target;  ///< these two are in the pool's `BytesArena`
  cache::Handle rrsets;
  uint32_t serial;        ///< how many keys had come into its pool, itself included
  uint32_t rrset_serial;  ///< the same of the RRsets' pool, when this message was stored
  uint32_t last_use;  ///< of a message or a shared RRset: how many uses of RRsets there had been
  uint32_t lifetime;
  uint32_t ttl_end;
  uint32_t expiry;
  uint32_t zone_expiry;
  uint32_t last_touched;
  uint32_t prefetch_pays_from;  ///< 0 unless a prefetch has yet to pay off
  bool prefetch_is_counted;     ///< it came after the warm-up
  bool is_negative;
  bool is_assumed;
};

/// For serials and uses, which wrap.
constexpr bool comes_before(uint32_t a, uint32_t b) {
  return static_cast<int32_t>(b - a) > 0;
}

/// The keys of the shared RRsets that a message points to.
struct RrsetRefs {
  static constexpr size_t kMost = 1024;  ///< further ones are not followed

  Bytes hashes;
  uint32_t serial = 0;
  uint32_t first_use = 0;  ///< each of them has been used since

  size_t size() const { return hashes.size() / sizeof(cache::KeyHash); }
  cache::KeyHash operator[](size_t i) const {
    return load_native<cache::KeyHash>(hashes.data() + i * sizeof(cache::KeyHash));
  }
};

}  // namespace dnscachesim::replay
