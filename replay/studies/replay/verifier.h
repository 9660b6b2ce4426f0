#pragma once

#include "replay/resolver/model/simulation.h"

namespace dnscachesim::replay {

/// Writes the response for every hit, reads it back, and throws if it is not what was stored.
class Verifier final : public Observer {
 public:
  /// `plan` is about to run, and must outlive that run.
  void watch(const Plan& plan) { plan_ = &plan; }
  uint64_t responses() const { return responses_; }

  void stored(size_t step, uint32_t expiry, uint32_t replaced_expiry) override;
  void served(size_t step, cache::Cache& cache, cache::Handle entry) override;
  void departed(size_t cache, cache::KeyHash hash) override {
    expectations_.erase(slot_of(cache, hash));
  }

 private:
  // Digests of the stored answer as a query should see it.
  struct Expectation {
    uint64_t with_dnssec;
    uint64_t without_dnssec;
  };

  static cache::KeyHash slot_of(size_t cache, cache::KeyHash hash) {
    return hash + mix_bits(cache);
  }

  const Plan* plan_ = nullptr;
  cache::HashTable<Expectation> expectations_;
  cache::ResponseWriter writer_;
  wire::AnswerReader reader_;
  uint64_t responses_ = 0;
};

}  // namespace dnscachesim::replay
