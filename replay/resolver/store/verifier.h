#pragma once

#include "cache/cache.h"
#include "replay/resolver/model/answer.h"
#include "replay/resolver/model/query.h"

namespace dnscachesim::replay {

/// Writes the response for every hit, reads it back, and throws if it is not what was stored.
class Verifier {
 public:
  /// Of the queries that come next, which the responses must echo.
  void use(LookupBatch lookups) { lookups_ = lookups; }
  uint64_t responses() const { return responses_; }

  /// `cache` has been given this part.
  void expect(const cache::Cache& cache, const AnswerPart& part);
  void forget(const cache::Cache& cache, cache::KeyHash hash) {
    expectations_.erase(slot_of(cache, hash));
  }
  void check(cache::Cache& cache, cache::Handle entry, const cache::Key& key, const Query& asked);

 private:
  // Digests of the stored answer as a query should see it.
  struct Expectation {
    uint64_t with_dnssec;
    uint64_t without_dnssec;
  };

  static cache::KeyHash slot_of(const cache::Cache& cache, cache::KeyHash hash) {
    return hash + mix_bits(reinterpret_cast<uintptr_t>(&cache));
  }

  LookupBatch lookups_;
  cache::HashTable<Expectation> expectations_;
  cache::ResponseWriter writer_;
  wire::AnswerReader reader_;
  uint64_t responses_ = 0;
};

}  // namespace dnscachesim::replay
