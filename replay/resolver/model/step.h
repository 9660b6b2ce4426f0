// A lookup is a run of steps, one for each entry that it involves. Steps say all that decides a
// hit, and nothing that depends on the cache, so one recording of them serves every capacity.
#pragma once

#include <span>

#include "cache/layout/layout.h"

namespace dnscachesim::replay {

enum class Role : uint8_t {
  kNeeded,  ///< the lookup is a hit only if this entry is live
  kExtra,   ///< a miss brings this entry in as well
  kShared,  ///< an RRset held outside the cache, whose copy the later steps cannot outlive
};

struct Step {
  cache::KeyHash hash = 0;
  uint32_t second = 0;
  uint32_t key_number = 0;  ///< only in a recording for `NumberedLru`
  cache::EntrySize size;    ///< only if the planner measures sizes
  uint16_t cache = 0;       ///< node times pools, plus pool
  uint16_t qtype = 0;
  uint32_t lifetime : 20 = 0;  ///< 0: nothing may be stored
  Role role : 2 = Role::kNeeded;
  bool ends_lookup : 1 = false;
  bool is_truncated : 1 = false;
  bool is_retry : 1 = false;  ///< of a truncated response, whose fetch has brought the answer
  bool is_negative : 1 = false;
  bool is_failure : 1 = false;
  bool has_dnssec : 1 = false;
  bool has_extra_second : 1 = false;  ///< see `Expiry`
  bool ttl_is_assumed : 1 = false;
  bool ttl_was_lowered : 1 = false;  ///< as this very response has shown
  bool looks_new : 1 = false;        ///< only for prefetching
};
static_assert(sizeof(Step) == 32);

/// The rest of a step, for a model that needs notes.
struct StepNote {
  uint32_t zone_lifetime = 0;  ///< before TTL limits
  uint32_t answer_digest = 0;
  uint32_t setting_bytes = 0;  ///< these three by the model's `SizeModels`
  uint32_t reported_bytes = 0;
  uint32_t resident_bytes = 0;
};

/// Whole lookups.
struct Steps {
  std::span<const Step> steps;
  std::span<const StepNote> notes;  ///< empty, or one for each step
};

}  // namespace dnscachesim::replay
