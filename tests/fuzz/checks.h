#pragma once

#include <cstdlib>
#include <stdexcept>

#include "support/capture_files.h"

namespace dnscachesim::test {

inline void require(bool holds) {
  if (!holds) std::abort();
}

/// Reads the file whole and in small blocks, and requires the same messages from both. A block of
/// one byte grows to just a record's size, so that a sanitizer sees any read past a packet.
inline void read_both_ways(const Data& file) {
  constexpr size_t kSmallFile = 400;
  std::optional<Reading> whole;
  try {
    whole = read_capture(file);
  } catch (const std::runtime_error&) {
    return;  // refused
  }
  const Reading piecemeal = read_capture(file, {}, file.size() <= kSmallFile ? 1 : 61);
  require(piecemeal.messages == whole->messages && piecemeal.log.damage == whole->log.damage);
}

}  // namespace dnscachesim::test
