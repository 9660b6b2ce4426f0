// Hints that start loading memory before it is needed. No address here needs to be valid.
#pragma once

#include <cstddef>
#include <cstdint>

namespace dnscachesim {

constexpr size_t kCacheLine = 64;

/// How many keys to preload for at a time. A preload holds the processor up until its address is
/// translated, and only those that are close together overlap in that. But beyond about twenty
/// lines in flight, the processor drops them.
constexpr size_t kPreloadBurst = 8;

inline void preload_line(const void* address, size_t offset = 0) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the sum may lie outside any object
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(address) + offset));
  // GCC takes a function that only preloads to have no effect, and drops calls to it.
  asm volatile("");
}

/// A fixed number of lines, which leaves no branch to predict.
template <size_t kLines>
void preload_lines(const void* address, size_t offset = 0) {
#pragma GCC unroll 8
  for (size_t line = 0; line < kLines; ++line) preload_line(address, offset + line * kCacheLine);
}

/// Takes the lines away from other cores too, so that a store to them need not wait.
template <size_t kLines>
void preload_lines_to_write(const void* address, size_t offset) {
  const uintptr_t first = reinterpret_cast<uintptr_t>(address) + offset;
#pragma GCC unroll 8
  for (size_t line = 0; line < kLines; ++line) {
#if defined(__x86_64__)
    // Compilers use this instruction only if they are told the processor.
    asm volatile("prefetchw (%0)" : : "r"(first + line * kCacheLine));
#else
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(first + line * kCacheLine), 1);
#endif
  }
}

}  // namespace dnscachesim
