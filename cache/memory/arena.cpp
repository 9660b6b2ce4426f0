#include "cache/memory/arena.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace dnscachesim::cache {
namespace {

constexpr size_t kSegmentSize = kHugePageSize;
constexpr size_t kMaxSegments = 8192;

// A huge page is resident as a whole from its first byte. Below this size that would be a
// visible share of the cache, so a segment becomes a huge page only when it is full.
constexpr uint64_t kEagerHugePagesFrom = 16 * kSegmentSize;

}  // namespace

// Every multiple of 4 up to 768, then multiples of 8 that grow by a ninth.
constinit const std::array<uint32_t, 256> Arena::kClassSizes = [] {
  std::array<uint32_t, 256> sizes{};
  for (size_t i = 1; i < sizes.size(); ++i) {
    const uint32_t last = sizes[i - 1];
    sizes[i] = last + (last < kLargestExactSize ? kUnit : last / 9 / 8 * 8);
  }
  return sizes;
}();

Arena::Arena() : segments_(1) {
  static std::array<uint8_t, kReadableBytes> nothing{kFreeMark + 1};
  origins_.push_back(reinterpret_cast<uintptr_t>(nothing.data()));
}

SizeClass Arena::class_for_large(size_t size) {
  return static_cast<SizeClass>(std::ranges::lower_bound(kClassSizes, size) - kClassSizes.begin());
}

[[gnu::flatten]] Handle Arena::allocate(SizeClass size_class) {
  Handle block = free_lists_[size_class];
  if (block == kNoHandle) {
    block = cut(size_of(size_class));
  } else {
    unlink_free(block);
  }
  *address(block) = size_class;
  live_bytes_ += size_of(size_class);
  return block;
}

void Arena::release(Handle block) {
  const SizeClass size_class = class_of(block);
  const Handle next = std::exchange(free_lists_[size_class], block);
  as_free(block) = {kFreeMark, size_class, kNoHandle, next};
  if (next != kNoHandle) as_free(next).previous = block;
  const uint32_t size = size_of(size_class);
  segments_[block >> kOffsetBits].free += size;
  free_bytes_ += size;
  live_bytes_ -= size;
}

void Arena::unlink_free(Handle block) {
  const FreeBlock& free = as_free(block);
  if (Handle& first = free_lists_[free.size_class]; first == block) {
    first = free.next;
    preload_lines<2>(address(first));
  } else {
    as_free(free.previous).next = free.next;
    if (free.next != kNoHandle) as_free(free.next).previous = free.previous;
  }
  const uint32_t size = size_of(free.size_class);
  segments_[block >> kOffsetBits].free -= size;
  free_bytes_ -= size;
}

Handle Arena::cut(uint32_t size) {
  if (open_ == kNoSegment || segments_[open_].used + size + kReadableBytes > kSegmentSize) {
    open_segment();
  }
  const uint32_t offset = std::exchange(segments_[open_].used, segments_[open_].used + size);
  const auto block = static_cast<Handle>(open_ << kOffsetBits | offset / kUnit);
  preload_lines<2>(address(block), 8 * kCacheLine);
  return block;
}

[[gnu::noinline]] void Arena::open_segment() {
  if (open_ != kNoSegment) segments_[open_].pages.merge_into_huge_pages();
  size_t number = 1;
  while (number < segments_.size() && segments_[number].pages.size() != 0) ++number;
  if (number == kMaxSegments) {
    throw std::length_error(
        "the cache has reached its limit of 16 GiB of entries; give it a capacity, or split it "
        "into nodes");
  }
  Pages pages(kSegmentSize);
  if (live_bytes_ >= kEagerHugePagesFrom) pages.prefer_huge_pages();
  if (number == segments_.size()) {
    segments_.emplace_back();
    origins_.emplace_back();
  }
  origins_[number] = reinterpret_cast<uintptr_t>(pages.data()) - number * kSegmentSize;
  segments_[number] = {std::move(pages)};
  open_ = number;
}

void Arena::evacuate_emptiest(const std::function<void(Handle, Handle)>& moved) {
  const auto emptiest = static_cast<size_t>(
      std::ranges::max_element(segments_, {}, &Segment::free) - segments_.begin());
  if (emptiest == open_) open_ = kNoSegment;
  walk(emptiest, [&](Handle block, bool is_free) {
    if (is_free) unlink_free(block);
  });
  walk(emptiest, [&](Handle block, bool is_free) {
    if (is_free) return;
    const uint32_t size = size_of(class_of(block));
    const Handle copy = allocate(class_of(block));
    std::memcpy(address(copy), address(block), size);
    live_bytes_ -= size;
    moved(block, copy);
  });
  segments_[emptiest] = {};

  ++evacuations_;
}

uint64_t Arena::resident_bytes() const {
  uint64_t total = 0;
  for (const Segment& segment : segments_) total += segment.pages.resident();
  return total;
}

}  // namespace dnscachesim::cache
