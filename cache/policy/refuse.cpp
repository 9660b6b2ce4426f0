// A full cache turns new entries away, as dnsdist does. Only expiry makes room.
#include "cache/policy/policy.h"

namespace dnscachesim::cache {
namespace {

class Refuse final : public Policy {
 public:
  using Policy::Policy;

  size_t node_size() const override { return 0; }
  Victim evict() override { return {}; }
  void insert(Handle /*entry*/, const Arrival& /*arrival*/) override {}
  void touch(Handle /*entry*/, KeyHash /*hash*/) override {}
  void remove(Handle /*entry*/) override {}
  void moved(Handle /*from*/, Handle /*to*/) override {}
};

}  // namespace

std::unique_ptr<Policy> make_refuse(Entries& entries, uint64_t /*seed*/) {
  return std::make_unique<Refuse>(entries);
}

}  // namespace dnscachesim::cache
