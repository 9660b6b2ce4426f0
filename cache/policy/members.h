// Policies that keep their entries in an array, and draw from it.
#pragma once

#include "cache/policy/policy.h"

namespace dnscachesim::cache {

/// A policy's node starts with this.
struct [[gnu::packed, gnu::may_alias]] Member {
  uint32_t index;  ///< in the array
};

class MembersPolicy : public Policy {
 public:
  MembersPolicy(Entries& entries, uint64_t seed) : Policy(entries), numbers_(seed) {}

  size_t node_size() const override { return sizeof(Member); }

  void expect(const Arrival& arrival) final { now_ = arrival.now; }
  void insert(Handle entry, const Arrival& /*arrival*/) override {
    if (count_ == members_.size()) {
      PageArray<Handle> larger(count_ + count_ / 4 + 4);
      std::ranges::copy(members_.values(), larger.values().begin());
      members_ = std::move(larger);
    }
    put(entry, count_++);
  }
  void touch(Handle /*entry*/, KeyHash /*hash*/) override {}
  void remove(Handle entry) final { put(members_[--count_], entries().node<Member>(entry).index); }
  void moved(Handle /*from*/, Handle to) final { members_[entries().node<Member>(to).index] = to; }

  uint64_t allocated_bytes() const final { return members_.pages().size(); }
  uint64_t resident_bytes() const final { return members_.pages().resident(); }

 protected:
  /// That of the last insertion.
  uint32_t now() const { return now_; }

  Handle draw() {
    const Handle entry = members_[numbers_.below(count_)];
    // A full cache keeps its size, so the coming draws are known and can be fetched.
    SplitMix coming = numbers_;
    entries().preload(members_[coming.below(count_)]);
    preload_line(&members_[coming.below(count_)]);
    return entry;
  }

  /// Of so many draws, the first that has expired, or else the one of least worth.
  template <typename Worth>
  Handle draw_worst(int draws, Worth worth_of) {
    Handle worst = kNoHandle;
    double least = 0;
    for (int i = 0; i < draws; ++i) {
      const Handle entry = draw();
      if (entries().header(entry).expiry <= now_) return entry;
      const double worth = worth_of(entry);
      if (worst == kNoHandle || worth < least) std::tie(worst, least) = std::pair(entry, worth);
    }
    return worst;
  }

  Victim evicted(Handle entry) {
    remove(entry);
    return victim(entry);
  }

 private:
  void put(Handle entry, uint32_t index) {
    members_[index] = entry;
    entries().node<Member>(entry).index = index;
  }

  SplitMix numbers_;
  PageArray<Handle> members_;
  uint32_t count_ = 0;
  uint32_t now_ = 0;
};

}  // namespace dnscachesim::cache
