// The two kinds of list in the ladder.
//
// No part of an entry has room for a pointer to its heap, so none has a destructor. Each has
// `visit_blocks` instead, which names the blocks that it owns: to free them, or to count them.
#pragma once

#include <algorithm>
#include <span>

#include "cache/memory/counting_heap.h"

namespace dnscachesim::cache::ladder {

struct Block {
  void* first = nullptr;
  size_t size = 0;   ///< bytes requested
  size_t spare = 0;  ///< of those, unused capacity
};

/// Sees a block only after all that it points to, so it may free it.
class BlockVisitor {
 public:
  virtual ~BlockVisitor() = default;
  virtual void operator()(const Block& block) = 0;
};

template <typename T>
void visit_list(T* items, size_t size, size_t capacity, BlockVisitor& visit) {
  if constexpr (requires { items->visit_blocks(visit); }) {
    for (const T& item : std::span(items, size)) item.visit_blocks(visit);
  }
  if (capacity != 0) visit({items, capacity * sizeof(T), (capacity - size) * sizeof(T)});
}

/// Pointer, length and capacity, like Rust's `Vec<T>`: room for four, then doubling.
template <typename T>
class Growable {
 public:
  Growable() = default;

  /// A copy, with no room to spare.
  Growable(CountingHeap& heap, std::span<const T> items)
      : data_(heap.allocate<T>(items.size())), size_(items.size()), capacity_(size_) {
    std::ranges::copy(items, data_);
  }

  /// Of `convert(source)` for each of `sources`, added one at a time.
  template <typename Source, typename Convert>
  Growable(CountingHeap& heap, std::span<const Source> sources, Convert convert) {
    for (const Source& source : sources) {
      if (size_ == capacity_) grow(heap);
      new (data_ + size_++) T(convert(source));
    }
  }

  std::span<const T> items() const { return {data_, size_}; }
  void visit_blocks(BlockVisitor& visit) const { visit_list(data_, size_, capacity_, visit); }

 private:
  void grow(CountingHeap& heap) {
    capacity_ = std::max<size_t>(4, 2 * size_);
    T* larger = heap.allocate<T>(capacity_);
    std::uninitialized_copy_n(data_, size_, larger);
    if (size_ != 0) heap.release(data_, size_ * sizeof(T));
    data_ = larger;
  }

  T* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

/// Pointer and length, like Rust's `Box<[T]>`.
template <typename T>
class Slice {
 public:
  Slice() = default;

  Slice(CountingHeap& heap, std::span<const T> items)
      : data_(heap.allocate<T>(items.size())), size_(items.size()) {
    std::ranges::copy(items, data_);
  }

  template <typename Source, typename Convert>
  Slice(CountingHeap& heap, std::span<const Source> sources, Convert convert)
      : data_(heap.allocate<T>(sources.size())) {
    for (const Source& source : sources) new (data_ + size_++) T(convert(source));
  }

  std::span<const T> items() const { return {data_, size_}; }
  void visit_blocks(BlockVisitor& visit) const { visit_list(data_, size_, size_, visit); }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace dnscachesim::cache::ladder
