// What decides how long a response lives: its kind, and its RRsets with their TTLs.
#pragma once

#include <optional>
#include <vector>

#include "cache/rules/lifetime.h"
#include "replay/trace/lookup/lookup.h"

namespace dnscachesim::replay {

/// With the signatures that cover it.
struct Rrset {
  cache::KeyHash hash = 0;
  uint32_t ttl = 0;                  ///< as seen, and once it is recovered, as the zone set it
  uint32_t most_ttl = ~uint32_t{0};  ///< a negative answer's SOA has its MINIMUM here
  uint16_t type = 0;
  uint16_t first_record = 0;
  wire::Section section = wire::Section::kAnswer;
};

/// What its history goes by.
cache::KeyHash hash_of_rrset(const Lookup& lookup, wire::Name owner, uint16_t type,
                             wire::Section section = wire::Section::kAnswer,
                             bool is_negative_soa = false);

/// Records are counted as `wire::AnswerReader` gives them. A truncated response has none.
struct AnswerSummary {
  cache::AnswerKind kind = cache::AnswerKind::kPositive;
  bool is_negative = false;  ///< even an NXDOMAIN that may not be stored
  bool has_dnssec = false;
  std::span<Rrset> rrsets;                    ///< in the order of their first records
  std::span<const uint16_t> rrset_by_record;  ///< may be empty if there is one RRset

  size_t rrset_of(size_t record) const { return rrsets.size() == 1 ? 0 : rrset_by_record[record]; }
};

/// A hint for a walk through a batch, whose summaries lie in order, as do their parts.
inline void preload_what_follows(const AnswerSummary& summary) {
  preload_line(&summary, 6 * sizeof(AnswerSummary));
  preload_lines<2>(summary.rrsets.data(), 2 * kCacheLine);
  preload_line(summary.rrset_by_record.data(), kCacheLine);
}

/// The summaries of one batch of lookups.
class AnswerSummaries {
 public:
  /// Gives a summary, with TTLs as seen, to each lookup that needs one. Earlier ones are dropped.
  /// The result is in the lookups' order.
  std::span<AnswerSummary> summarize(std::span<Lookup> lookups, wire::AnswerReader& reader);
  /// Of all the summaries, in order.
  std::span<const Rrset> rrsets() const { return rrsets_; }

 private:
  // In `rrsets_` and `rrset_by_record_`.
  struct Place {
    size_t rrset;
    size_t record;
  };

  void add(const Lookup& lookup, wire::AnswerReader& reader);
  size_t join_rrset(const Lookup& lookup, std::span<const wire::Record> records, size_t index);

  std::vector<Lookup*> summarized_;  // listed first, so that their responses can be preloaded
  std::vector<AnswerSummary> summaries_;
  std::vector<Place> starts_;  // of each summary
  std::vector<Rrset> rrsets_;
  std::vector<uint16_t> rrset_by_record_;
};

}  // namespace dnscachesim::replay
