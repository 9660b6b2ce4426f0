// CLOCK (Corbató, 1968) with one reference bit, which a new entry has clear.
#include "cache/policy/queue.h"

namespace dnscachesim::cache {
namespace {

class Clock final : public SingleQueuePolicy {
 public:
  using SingleQueuePolicy::SingleQueuePolicy;

  void touch(Handle entry, KeyHash /*hash*/) override { entries().header(entry).policy_bits = 1; }

  Victim evict() override {
    for (;;) {
      const Handle entry = queue().pop();
      EntryHeader& header = entries().header(entry);
      if (header.policy_bits == 0) return victim(entry);
      header.policy_bits = 0;
      queue().push(entry);
    }
  }
};

}  // namespace

std::unique_ptr<Policy> make_clock(Entries& entries, uint64_t /*seed*/) {
  return std::make_unique<Clock>(entries);
}

}  // namespace dnscachesim::cache
