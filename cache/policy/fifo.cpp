// First in, first out. An entry that is renewed after expiry keeps its place.
#include "cache/policy/queue.h"

namespace dnscachesim::cache {
namespace {

class Fifo final : public SingleQueuePolicy {
 public:
  using SingleQueuePolicy::SingleQueuePolicy;

  void touch(Handle /*entry*/, KeyHash /*hash*/) override {}
  Victim evict() override { return evict_oldest(); }
};

}  // namespace

std::unique_ptr<Policy> make_fifo(Entries& entries, uint64_t /*seed*/) {
  return std::make_unique<Fifo>(entries);
}

}  // namespace dnscachesim::cache
