// A private jemalloc arena that counts its use, and whose pages can be told from all others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace dnscachesim::cache {

/// For one thread at a time. Destroying it frees every block.
class CountingHeap {
 public:
  /// At a time: jemalloc has about 4,090 arenas and as many thread caches.
  static constexpr uint64_t kMostHeaps = 4000;

  CountingHeap();
  ~CountingHeap();
  CountingHeap(const CountingHeap&) = delete;
  CountingHeap& operator=(const CountingHeap&) = delete;

  /// Uninitialized room for `count` values; null for none. Throws `std::bad_alloc`.
  template <typename T>
  T* allocate(size_t count) {
    return count == 0 ? nullptr : static_cast<T*>(allocate_bytes(count * sizeof(T)));
  }
  /// `size` is the number of bytes that were asked for.
  void release(void* block, size_t size) const;

  /// What jemalloc sets aside for a request of `size` bytes, which is above 0.
  static size_t size_class(size_t size);

  /// These two count over the heap's life, the second in size classes.
  uint64_t allocations() const { return allocations_; }
  uint64_t bytes_ever_allocated() const { return bytes_ever_allocated_; }
  /// Asks the kernel. Includes the arena's metadata, and freed pages that it has yet to return.
  uint64_t resident_bytes() const;

 private:
  class Mappings;

  void* allocate_bytes(size_t size);

  std::unique_ptr<Mappings> mappings_;
  unsigned arena_ = 0;
  unsigned thread_cache_ = 0;
  uint64_t allocations_ = 0;
  uint64_t bytes_ever_allocated_ = 0;
};

}  // namespace dnscachesim::cache
