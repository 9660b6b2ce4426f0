// SIEVE (Zhang, Yang, Yue, Vigfusson and Rashmi, NSDI 2024). A hand moves from old to new,
// clearing visited bits, and takes the first entry without one. Survivors stay where they are.
#include "cache/policy/queue.h"

namespace dnscachesim::cache {
namespace {

class Sieve final : public SingleQueuePolicy {
 public:
  using SingleQueuePolicy::SingleQueuePolicy;

  void touch(Handle entry, KeyHash /*hash*/) override { entries().header(entry).policy_bits = 1; }

  Victim evict() override {
    for (;; hand_ = queue().newer_than(hand_)) {
      if (hand_ == kNoHandle) hand_ = queue().oldest();
      EntryHeader& header = entries().header(hand_);
      if (header.policy_bits == 0) break;
      header.policy_bits = 0;
    }
    const Handle entry = hand_;
    remove(entry);
    if (hand_ != kNoHandle) entries().preload(hand_);
    return victim(entry);
  }

  void remove(Handle entry) override {
    if (entry == hand_) hand_ = queue().newer_than(entry);
    queue().remove(entry);
  }

  void moved(Handle from, Handle to) override {
    if (from == hand_) hand_ = to;
    queue().relink(to);
  }

 private:
  Handle hand_ = kNoHandle;  // none: start again from the oldest
};

}  // namespace

std::unique_ptr<Policy> make_sieve(Entries& entries, uint64_t /*seed*/) {
  return std::make_unique<Sieve>(entries);
}

}  // namespace dnscachesim::cache
