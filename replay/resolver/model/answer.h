// An answer, cut into the entries that one model's cache makes of it.
#pragma once

#include <optional>
#include <span>

#include "cache/layout/layout.h"
#include "replay/resolver/model/size_model.h"
#include "replay/trace/zones/link.h"

namespace dnscachesim::replay {

/// The type in the key of an NXDOMAIN that covers all types.
constexpr uint16_t kEveryType = 0;

enum class Role : uint8_t {
  kNeeded,  ///< the answer cannot be given without it
  kExtra,   ///< it comes along, and may answer other questions
  kShared,  ///< an RRset in a pool of its own, without which the later parts are lost
};

/// Of a shared part's key. Messages with and without CD share their RRsets. Those outside the
/// answer section are the same for every subnet, and apart from those inside.
inline cache::KeyFields shared_fields(wire::Name owner, uint16_t type,
                                      const cache::KeyFields& asked,
                                      wire::Section section = wire::Section::kAnswer) {
  const bool answers = section == wire::Section::kAnswer;
  return {owner, type, asked.rclass, answers, answers ? asked.tag : Bytes()};
}

/// All of a part that borrows nothing. Times are in seconds.
struct PartFacts {
  Role role = Role::kNeeded;
  bool is_negative = false;
  bool is_failure = false;
  bool is_truncated = false;
  bool has_dnssec = false;
  bool is_assumed = false;     ///< no capture showed it; see `AssumedAnswers`
  bool is_aside = false;       ///< a shared part from outside the answer section
  uint8_t links_after = 0;     ///< in the chain, after the link that brings it
  uint32_t lifetime = 0;       ///< 0: it may not be stored
  cache::EntrySize size;       ///< only for a store of sizes
  uint32_t zone_lifetime = 0;  ///< before TTL limits. The rest is only for `needs_metadata`
  uint32_t digest = 0;         ///< of what a client acts on
  ModelledEntryBytes modelled;
};

/// For a store of sizes, and in a shared part, the key is a hash alone and there are no records.
struct AnswerPart : PartFacts {
  cache::Key key;
  std::optional<wire::Name> alias_target;  ///< if it is a CNAME by itself
  wire::Answer contents;
};

/// A view. At least one part is needed, and the needed ones are in the order of their chain.
struct Answer {
  std::span<const AnswerPart> parts;
  std::span<const Link> links;  ///< only for a model that recurses

  const AnswerPart& first_needed() const {
    const AnswerPart* part = parts.data();
    while (part->role != Role::kNeeded) ++part;
    return *part;
  }
  bool is_failure() const { return parts.front().is_failure; }
};

}  // namespace dnscachesim::replay
