// Which responses may be stored, under which key, and for how long.
#pragma once

#include <algorithm>

#include "cache/key.h"
#include "cache/wire/answer.h"

namespace dnscachesim::cache {

/// In seconds.
struct TtlLimits {
  uint32_t min = 0;
  uint32_t max = 86400;
  uint32_t min_negative = 0;
  uint32_t max_negative = 3600;
  uint32_t servfail = 5;

  /// Where the limits conflict, the upper one wins.
  uint32_t clamp(uint32_t ttl) const { return std::min(std::max(ttl, min), max); }
  uint32_t clamp_negative(uint32_t ttl) const {
    return std::min(std::max(ttl, min_negative), max_negative);
  }

  friend bool operator==(const TtlLimits&, const TtlLimits&) = default;
};

enum class AnswerKind : uint8_t {
  kPositive,
  kNegative,  ///< NXDOMAIN or NODATA with its SOA (RFC 2308)
  kFailure,   ///< SERVFAIL (RFC 9520)
  kUnusable,  ///< another error, a referral, or a negative answer with no SOA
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

/// The default key of a response with a question. Its tag, the client subnet cut to the response's
/// scope, is written to `tag`.
KeyFields key_fields_of(const wire::Message& response, SubnetTag& tag);

}  // namespace dnscachesim::cache
