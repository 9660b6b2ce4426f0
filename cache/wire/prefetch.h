#pragma once

#include <cstdint>

namespace dnscachesim {

/// Starts loading the cache line at `address`, which need not be valid.
inline void prefetch_line(const void* address) {
  __builtin_prefetch(address);
  // GCC takes a function that only prefetches to have no effect, and drops calls to it.
  asm volatile("");
}

/// Loads the line for certain. A processor may drop a prefetch whose page it has yet to look up,
/// as it must for most pages of a mapped file. In a tight loop these loads overlap.
inline void load_line(const uint8_t* address) {
  asm volatile("" : : "r"(*address));
}

}  // namespace dnscachesim
