// Policies that keep their entries in an array, whose order depends on no address.
#pragma once

#include <stdexcept>

#include "cache/policy/policy.h"

namespace dnscachesim::cache {

/// A policy's node starts with this.
struct [[gnu::packed, gnu::may_alias]] Member {
  static constexpr int kIndexBits = 29;  // enough for a full arena of 32-byte entries

  uint32_t index : kIndexBits;  ///< in the array
  uint32_t policy_bits : 32 - kIndexBits;
};

class MembersPolicy : public Policy {
 public:
  /// The array grows by one part in `growth_parts`.
  MembersPolicy(Entries& entries, uint32_t growth_parts)
      : Policy(entries), growth_parts_(growth_parts) {}

  size_t node_size() const override { return sizeof(Member); }

  void insert(Handle entry, const Arrival& /*arrival*/) override {
    if (count_ >> Member::kIndexBits != 0)
      throw std::length_error("this policy can order at most 536,870,912 entries");
    if (count_ == members_.size()) {
      PageArray<Handle> larger(count_ + count_ / growth_parts_ + 4);
      std::ranges::copy(members_.values(), larger.values().begin());
      members_ = std::move(larger);
    }
    put(entry, count_++);
  }
  void touch(Handle /*entry*/, KeyHash /*hash*/) override {}
  /// The last member takes its place.
  void remove(Handle entry) final { put(members_[--count_], entries().node<Member>(entry).index); }
  void moved(Handle /*from*/, Handle to) final { members_[entries().node<Member>(to).index] = to; }

  uint64_t allocated_bytes() const override { return members_.pages().size(); }
  uint64_t resident_bytes() const override { return members_.pages().resident(); }

 protected:
  std::span<const Handle> members() const { return members_.values().first(count_); }

  Victim evicted(Handle entry) {
    remove(entry);
    return victim(entry);
  }

 private:
  void put(Handle entry, uint32_t index) {
    members_[index] = entry;
    entries().node<Member>(entry).index = index;
  }

  PageArray<Handle> members_;
  uint32_t count_ = 0;
  uint32_t growth_parts_;
};

/// Chooses among members drawn at random.
class DrawingPolicy : public MembersPolicy {
 public:
  DrawingPolicy(Entries& entries, uint64_t seed)
      : MembersPolicy(entries, 4), numbers_(seed), coming_(seed), later_(seed) {
    for (int i = 0; i < kDrawsAhead; ++i) coming_.below(1);
    for (int i = 0; i < 2 * kDrawsAhead; ++i) later_.below(1);
  }

  void expect(const Arrival& arrival) final { now_ = arrival.now; }

 protected:
  /// That of the last insertion.
  uint32_t now() const { return now_; }

  Handle draw() {
    const std::span<const Handle> all = members();
    const Handle entry = all[numbers_.below(all.size())];
    // A full cache keeps its size, so the coming draws are known and can be fetched.
    entries().preload(all[coming_.below(all.size())]);
    preload_line(&all[later_.below(all.size())]);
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

 private:
  static constexpr int kDrawsAhead = 6;

  SplitMix numbers_;
  SplitMix coming_;  // these two are the same numbers, once and twice `kDrawsAhead` on
  SplitMix later_;
  uint32_t now_ = 0;
};

}  // namespace dnscachesim::cache
