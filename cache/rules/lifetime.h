// Which answers may be stored, and for how long.
#pragma once

#include <algorithm>

#include "cache/wire/answer.h"

namespace dnscachesim::cache {

enum class AnswerKind : uint8_t {
  kPositive,
  kNegative,  ///< NXDOMAIN or NODATA with its SOA (RFC 2308)
  kFailure,   ///< SERVFAIL (RFC 9520)
  kUnusable,  ///< another error, a referral, or a negative answer with no SOA
};

/// In seconds. Where limits conflict, the upper one wins.
struct TtlLimits {
  uint32_t min = 0;
  uint32_t max = 86400;
  uint32_t min_negative = 0;
  uint32_t max_negative = 3600;
  uint32_t servfail = 5;

  /// What a cache makes of a TTL in one section of an answer.
  uint32_t apply(AnswerKind kind, wire::Section section, uint32_t ttl) const {
    if (kind == AnswerKind::kUnusable) return 0;
    if (kind == AnswerKind::kFailure) return servfail;
    if (kind == AnswerKind::kNegative && section != wire::Section::kAnswer)
      return std::min(std::max(ttl, min_negative), max_negative);
    return std::min(std::max(ttl, min), max);
  }

  /// How long records or RRsets live as one entry; 0 if they may not be stored.
  template <typename Members, typename TtlOf>
  uint32_t lifetime(AnswerKind kind, const Members& members, TtlOf ttl_of) const {
    uint32_t least = members.empty() ? apply(kind, wire::Section::kAnswer, 0) : ~uint32_t{0};
    for (const auto& member : members)
      least = std::min(least, apply(kind, member.section, ttl_of(member)));
    return least;
  }
};

AnswerKind kind_of(const wire::Answer& answer, uint16_t qtype);

/// Whether this is the record that says how long a negative answer lives.
bool is_negative_soa(const wire::Record& record, AnswerKind kind);

/// What the record's TTL counts for at most: a negative answer's SOA has a MINIMUM (RFC 2308 §5).
uint32_t most_ttl(const wire::Record& record, AnswerKind kind);

/// Holds the records' TTLs to the limits, and returns how long the answer lives: 0 if it may not
/// be stored.
uint32_t limit_ttls(std::span<wire::Record> records, AnswerKind kind, const TtlLimits& limits);

/// Whether some records are shown only to a query with DO.
bool has_dnssec_proofs(std::span<const wire::Record> records, uint16_t qtype);

}  // namespace dnscachesim::cache
