// The entries of one cache. Each is a block of the arena:
//
//   | size class: 1 | flags: 1 | expiry: 4 | the policy's node | padding | the layout's body |
#pragma once

#include <cmath>

#include "cache/hash_table.h"
#include "cache/layout/layout.h"
#include "cache/memory/arena.h"

namespace dnscachesim::cache {

struct [[gnu::packed, gnu::may_alias]] EntryHeader {
  SizeClass size_class;
  uint8_t policy_bits : 4;  ///< 0 in a new entry
  bool has_dnssec : 1;      ///< proofs that only a query with DO is shown
  bool was_reused : 1;      ///< has been a hit since its key came in
  bool is_failure : 1;      ///< a SERVFAIL
  bool is_cold : 1;         ///< for whoever sweeps; false in a new entry
  uint32_t expiry;          ///< the entry is live before this second
};
static_assert(sizeof(EntryHeader) == 6);

struct Capacity {
  enum class Unit : uint8_t {
    kEntries,
    kBytes,   ///< allocated bytes: entries, index and policy
    kWeight,  ///< a number that the caller gives with each entry
  };
  static constexpr uint64_t kUnlimited = uint64_t{1} << 62;

  Unit unit = Unit::kEntries;
  uint64_t limit = kUnlimited;

  bool is_unlimited() const { return limit >= kUnlimited; }
  /// A limit stays one, of at least 1.
  Capacity times(double factor) const {
    if (is_unlimited()) return *this;
    const double scaled = std::clamp(static_cast<double>(limit) * factor, 1.0, kUnlimited / 2.0);
    return {unit, static_cast<uint64_t>(std::llround(scaled))};
  }
};

/// What a policy can see of the cache.
class Entries {
 public:
  EntryHeader& header(Handle entry) const {
    return *reinterpret_cast<EntryHeader*>(arena_.address(entry));
  }

  /// `Node` must be packed and may alias, as `EntryHeader` does.
  template <typename Node>
  Node& node(Handle entry) const {
    return *reinterpret_cast<Node*>(arena_.address(entry) + sizeof(EntryHeader));
  }

  KeyHash hash(Handle entry) const {
    KeyBuffer scratch;
    return layout_->key(body(entry), scratch).hash();
  }

  /// In the capacity's unit.
  uint32_t charge(Handle entry) const {
    if (unit_ == Capacity::Unit::kEntries) return 1;
    return unit_ == Capacity::Unit::kBytes ? allocated_bytes(entry) : *weights_.find(hash(entry));
  }

  uint64_t count() const { return count_; }

  /// What the charges of all entries may add up to at present.
  uint64_t room() const { return room_; }

  /// Fetches the header, the node and the start of the body. `entry` may be none.
  void preload(Handle entry) const {
    preload_line(arena_.address(entry));
    preload_line(arena_.address(entry) + 44);
  }

 private:
  friend class Cache;

  Entries(std::unique_ptr<Layout> layout, Capacity capacity)
      : layout_(std::move(layout)), unit_(capacity.unit), room_(capacity.limit) {}

  uint8_t* body(Handle entry) const { return arena_.address(entry) + body_offset_; }
  uint32_t allocated_bytes(Handle entry) const {
    return Arena::size_of(arena_.class_of(entry)) + layout_->outside_bytes(body(entry));
  }

  Arena arena_;
  std::unique_ptr<Layout> layout_;
  size_t body_offset_ = 0;
  Capacity::Unit unit_;
  uint64_t room_;
  uint64_t count_ = 0;
  HashTable<uint32_t> weights_;  // only for `kWeight`; not part of the footprint
};

}  // namespace dnscachesim::cache
