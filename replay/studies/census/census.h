// What traffic holds: the figures behind `inspect`.
#pragma once

#include <map>

#include "replay/trace/lookup/lookup.h"
#include "replay/trace/sides/question_counts.h"

namespace dnscachesim::replay {

/// The least TTL of the answer section, or else that of a negative answer (RFC 2308 §5).
std::optional<uint32_t> least_ttl(const wire::Message& response);

/// Counts of whole numbers, exact up to a ceiling that larger ones are lowered to.
class Histogram {
 public:
  explicit Histogram(uint32_t ceiling) : counts_(size_t{ceiling} + 1) {}

  void add(uint32_t value) {
    ++counts_[std::min<size_t>(value, counts_.size() - 1)];
    ++total_;
  }

  uint64_t total() const { return total_; }
  uint64_t count_up_to(uint32_t value) const;
  /// The least value that `share` of them do not exceed. Needs at least one.
  uint32_t quantile(double share) const;
  /// The values that occurred, the most frequent first, with their counts.
  std::vector<std::pair<uint32_t, uint64_t>> ranked() const;

 private:
  std::vector<uint64_t> counts_;
  uint64_t total_ = 0;
};

/// Over every response, of any side.
struct ResponseCensus {
  static constexpr size_t kMaxServers = 65536;  ///< later ones are not listed
  using Server = std::pair<formats::Address, formats::Side>;

  void add(std::span<const formats::Event> events);

  std::map<formats::Side, uint64_t> sides;
  std::map<Server, uint64_t> servers;
  QuestionCounts questions;
};

/// Over the lookups.
struct LookupCensus {
  static constexpr size_t kTopQuestions = 10;
  static constexpr uint32_t kLongestCountedTtl = 7 * 86400;

  struct Question {
    uint64_t hash = 0;
    std::string name;  ///< in lower-case presentation form
    uint16_t type = 0;
    uint64_t lookups = 0;
  };

  void add(LookupBatch batch);

  Histogram types{UINT16_MAX};
  Histogram rcodes{4095};
  Histogram ttls{kLongestCountedTtl};  ///< as seen, and never an assumed one
  Histogram sizes{UINT16_MAX};         ///< of captured responses
  uint64_t over_ipv6 = 0;
  uint64_t over_stream = 0;
  uint64_t truncated = 0;
  uint64_t dnssec_ok = 0;
  uint64_t client_subnet = 0;
  QuestionCounts questions;
  std::vector<Question> top;  ///< the most frequent first

 private:
  void count(const Lookup& lookup);
  void rank(const wire::Message& message, uint64_t hash, uint64_t lookups);
};

}  // namespace dnscachesim::replay
