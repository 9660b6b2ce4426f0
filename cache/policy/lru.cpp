// Least recently used.
#include "cache/policy/queue.h"

namespace dnscachesim::cache {
namespace {

class Lru final : public SingleQueuePolicy {
 public:
  using SingleQueuePolicy::SingleQueuePolicy;

  void touch(Handle entry, KeyHash /*hash*/) override { queue().renew(entry); }
  Victim evict() override { return evict_oldest(); }

  bool orders_by_use() const override { return true; }
  Handle warmer_than(Handle entry) override {
    return entry == kNoHandle ? queue().oldest() : queue().newer_than(entry);
  }

  void preload(std::span<const Probe> probes) const override {
    preload_neighbours(entries(), probes);
  }
};

}  // namespace

std::unique_ptr<Policy> make_lru(Entries& entries, uint64_t /*seed*/) {
  return std::make_unique<Lru>(entries);
}

}  // namespace dnscachesim::cache
