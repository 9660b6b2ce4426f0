// Evicts an entry chosen uniformly at random.
#include "cache/policy/policy.h"

namespace dnscachesim::cache {
namespace {

struct [[gnu::packed, gnu::may_alias]] Place {
  uint32_t index;  // in the array of members
};

class Random final : public Policy {
 public:
  Random(Entries& entries, uint64_t seed) : Policy(entries), numbers_(seed) {}

  size_t node_size() const override { return sizeof(Place); }

  void insert(Handle entry, const Arrival& /*arrival*/) override {
    if (count_ == members_.size()) {
      PageArray<Handle> larger(count_ + count_ / 4 + 4);
      std::ranges::copy(members_.values(), larger.values().begin());
      members_ = std::move(larger);
    }
    put(entry, count_++);
  }

  Victim evict() override {
    const Handle entry = members_[numbers_.below(count_)];
    // A full cache keeps its size, so the coming draws are known and their victims can be fetched.
    SplitMix coming = numbers_;
    entries().preload(members_[coming.below(count_)]);
    preload_line(&members_[coming.below(count_)]);
    remove(entry);
    return victim(entry);
  }

  void touch(Handle /*entry*/, KeyHash /*hash*/) override {}
  void remove(Handle entry) override {
    put(members_[--count_], entries().node<Place>(entry).index);
  }
  void moved(Handle /*from*/, Handle to) override {
    members_[entries().node<Place>(to).index] = to;
  }

  uint64_t allocated_bytes() const override { return members_.pages().size(); }
  uint64_t resident_bytes() const override { return members_.pages().resident(); }

 private:
  void put(Handle entry, uint32_t index) {
    members_[index] = entry;
    entries().node<Place>(entry).index = index;
  }

  SplitMix numbers_;
  PageArray<Handle> members_;
  uint32_t count_ = 0;
};

}  // namespace

std::unique_ptr<Policy> make_random(Entries& entries, uint64_t seed) {
  return std::make_unique<Random>(entries, seed);
}

}  // namespace dnscachesim::cache
