#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace dnscachesim::formats {

/// Writes as many bytes as `value` has, and returns their end.
template <std::integral Integer>
uint8_t* put_little_endian(uint8_t* out, Integer value) {
  for (size_t i = 0; i < sizeof value; ++i) {
    *out++ = static_cast<uint8_t>(static_cast<uint64_t>(value) >> (8 * i));
  }
  return out;
}

}  // namespace dnscachesim::formats
