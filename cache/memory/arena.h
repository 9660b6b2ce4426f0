// Variable-sized blocks under 32-bit handles.
//
// Blocks are cut one after another from 2 MiB segments, so a filling cache wastes nothing. A freed
// block waits in a list for the next request of its size class. When the mix of sizes shifts and
// such blocks pile up, the emptiest segment is evacuated and given back to the kernel.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "cache/base/preload.h"
#include "cache/memory/pages.h"

namespace dnscachesim::cache {

/// 13 bits of segment and 19 bits of offset in 4-byte units: an arena holds up to 16 GiB.
using Handle = uint32_t;
constexpr Handle kNoHandle = 0;

/// The first byte of every block. The rest belongs to the caller.
using SizeClass = uint8_t;

class Arena {
 public:
  static constexpr size_t kUnit = 4;
  /// So many bytes from the start of any block can be read, whatever its size.
  static constexpr size_t kReadableBytes = 512;

  static constexpr uint64_t kMostBytes = uint64_t{16} << 30;

  Arena();

  static size_t max_block_size() { return kClassSizes.back(); }
  static SizeClass class_for(size_t size) {
    return size <= kLargestExactSize
               ? static_cast<SizeClass>((std::max(size, kMinSize) + kUnit - 1) / kUnit)
               : class_for_large(size);
  }
  static uint32_t size_of(SizeClass size_class) { return kClassSizes[size_class]; }

  /// Throws `std::length_error` when handles run out. Blocks whose sizes are all multiples of 8
  /// are aligned to 8.
  Handle allocate(SizeClass size_class);
  void release(Handle block);

  /// `kNoHandle` has one too, a live block of zeroes, so that preloading needs no branch.
  uint8_t* address(Handle block) const {
    return reinterpret_cast<uint8_t*>(origins_[block >> kOffsetBits] +
                                      block * kUnit);  // NOLINT(performance-no-int-to-ptr)
  }
  SizeClass class_of(Handle block) const { return *address(block); }

  bool is_live(Handle block) const { return class_of(block) != kFreeMark; }
  /// Handles from before this number last changed may not even be read.
  uint32_t evacuations() const { return evacuations_; }

  /// Visits the live blocks in address order. `visit` must not allocate or release.
  template <typename Visitor>
  void for_each(Visitor visit) const {
    for (size_t segment = 0; segment < segments_.size(); ++segment) {
      walk(segment, [&](Handle block, bool is_free) {
        if (!is_free) visit(block);
      });
    }
  }

  bool is_fragmented() const {
    return free_bytes_ > kToleratedFreeBytes && free_bytes_ > live_bytes_ / 10;
  }
  /// Empties one segment. `moved` hears of each block once it has been copied.
  void evacuate_emptiest(const std::function<void(Handle from, Handle to)>& moved);

  uint64_t resident_bytes() const;

 private:
  static constexpr int kOffsetBits = 19;

  static constexpr size_t kLargestExactSize = 768;
  static constexpr size_t kToleratedFreeBytes = size_t{256} << 10;
  static constexpr SizeClass kFreeMark = 0;
  static constexpr size_t kNoSegment = 0;

  struct FreeBlock {
    SizeClass mark;
    SizeClass size_class;
    Handle previous;  // not kept up in the first of a list
    Handle next;
  };
  static constexpr size_t kMinSize = sizeof(FreeBlock);

  struct Segment {
    Pages pages;  // empty once evacuated, until its number is used again
    uint32_t used = 0;
    uint32_t free = 0;
  };

  static const std::array<uint32_t, 256> kClassSizes;
  static SizeClass class_for_large(size_t size);

  template <typename Visitor>
  void walk(size_t segment, Visitor visit) const {
    for (uint32_t offset = 0; offset < segments_[segment].used;) {
      const auto block = static_cast<Handle>(segment << kOffsetBits | offset / kUnit);
      const bool is_free = class_of(block) == kFreeMark;
      preload_lines<3>(address(block), 2048);
      offset += size_of(is_free ? as_free(block).size_class : class_of(block));
      visit(block, is_free);
    }
  }

  FreeBlock& as_free(Handle block) const { return *reinterpret_cast<FreeBlock*>(address(block)); }
  void unlink_free(Handle block);
  Handle cut(uint32_t size);
  void open_segment();

  // For each segment, where handle 0 would lie if all segments were in a row with it.
  std::vector<uintptr_t> origins_;
  std::vector<Segment> segments_;  // the first is never used
  size_t open_ = kNoSegment;       // the segment that blocks are cut from
  std::array<Handle, 256> free_lists_{};
  uint64_t live_bytes_ = 0;
  uint64_t free_bytes_ = 0;
  uint32_t evacuations_ = 0;
};

}  // namespace dnscachesim::cache
