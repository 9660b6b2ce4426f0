// Least recently used.
#include "cache/policy/queue.h"

namespace dnscachesim::cache {
namespace {

class Lru final : public SingleQueuePolicy {
 public:
  using SingleQueuePolicy::SingleQueuePolicy;

  void touch(Handle entry, KeyHash /*hash*/) override { queue().renew(entry); }
  Victim evict() override { return victim(queue().pop()); }

  void prefetch(std::span<const KeyHash> /*hashes*/,
                std::span<const Handle> likely) const override {
    prefetch_neighbours(entries(), likely);
  }
};

}  // namespace

std::unique_ptr<Policy> make_lru(Entries& entries, uint64_t /*seed*/) {
  return std::make_unique<Lru>(entries);
}

}  // namespace dnscachesim::cache
