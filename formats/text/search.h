// Searches that test 16 bytes at a time. A log's fields are too short for a call to memchr to pay.
//
// A test is a generic lambda such as `[](auto c) { return (c == ' ') | (c == ','); }`, which is
// given `Lanes` or a single signed byte. Bytes that are not ASCII are negative.
#pragma once

#include <bit>
#include <string_view>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "cache/base/bytes.h"

namespace dnscachesim::formats {

constexpr size_t kNotFound = std::string_view::npos;

/// The compiler maps this type to SSE2 or NEON, and to plain integers where there is neither.
using Lanes [[gnu::vector_size(16)]] = int8_t;
constexpr size_t kLanes = sizeof(Lanes);
constexpr unsigned kAllLanes = 0xFFFF;

template <typename T>
T load(const char* at) {
  return load_native<T>(reinterpret_cast<const uint8_t*>(at));
}

/// A bit for each lane in which a comparison holds, the first lane's lowest.
template <typename Comparison>
unsigned bits_of(Comparison lanes) {
#if defined(__SSE2__)
  return static_cast<unsigned>(_mm_movemask_epi8(std::bit_cast<__m128i>(lanes)));
#else
  using Halves [[gnu::vector_size(16)]] = uint64_t;
  constexpr Lanes kWeights{1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128};
  constexpr uint64_t kSumOfBytes = 0x0101010101010101;  // a product has it in its top byte
  const auto halves = std::bit_cast<Halves>(std::bit_cast<Lanes>(lanes) & kWeights);
  return static_cast<unsigned>(halves[0] * kSumOfBytes >> 56 | halves[1] * kSumOfBytes >> 56 << 8);
#endif
}

/// A bit for each byte that passes `test`, of a text that is shorter than `kLanes`.
template <typename Test>
unsigned matches_in_short(std::string_view text, Test test) {
  if (text.size() >= 8) {  // two halves that overlap
    using Halves [[gnu::vector_size(16)]] = uint64_t;
    const size_t second = text.size() - 8;
    const Halves halves{load<uint64_t>(text.data()), load<uint64_t>(text.data() + second)};
    const unsigned bits = bits_of(test(std::bit_cast<Lanes>(halves)));
    return (bits & 0xFF) | bits >> 8 << second;
  }
  unsigned bits = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    bits |= static_cast<unsigned>(test(static_cast<int8_t>(text[at]))) << at;
  }
  return bits;
}

/// The same for the last `count` bytes of any text, where `count` is less than `kLanes`.
template <typename Test>
unsigned matches_in_tail(std::string_view text, size_t count, Test test) {
  if (text.size() < kLanes) return matches_in_short(text, test);
  return bits_of(test(load<Lanes>(text.data() + text.size() - kLanes))) >> (kLanes - count);
}

/// The offset of the first byte that passes `test`, or the size of `text` if none does.
template <typename Test>
size_t size_before(std::string_view text, Test test) {
  size_t at = 0;
  for (; at + kLanes <= text.size(); at += kLanes) {
    const unsigned bits = bits_of(test(load<Lanes>(text.data() + at)));
    if (bits != 0) return at + static_cast<size_t>(std::countr_zero(bits));
  }
  const size_t left = text.size() - at;
  return at + static_cast<size_t>(std::countr_zero(matches_in_tail(text, left, test) | 1U << left));
}

/// The offset after the last byte that passes `test`, or 0 if none does.
template <typename Test>
size_t size_through_last(std::string_view text, Test test) {
  for (; text.size() >= kLanes; text.remove_suffix(kLanes)) {
    const size_t at = text.size() - kLanes;
    const unsigned bits = bits_of(test(load<Lanes>(&text[at])));
    if (bits != 0) return at + static_cast<size_t>(std::bit_width(bits));
  }
  return static_cast<size_t>(std::bit_width(matches_in_short(text, test)));
}

/// The test for one character.
inline auto is(char wanted) {
  return [byte = static_cast<int8_t>(wanted)](auto c) { return c == byte; };
}

/// Calls `visit(offset)` for each byte that passes `test`, in order.
template <typename Test, typename Visitor>
void for_each_match(std::string_view text, Test test, Visitor visit) {
  const auto visit_all = [&](size_t first, uint64_t bits) {
    for (; bits != 0; bits &= bits - 1) visit(first + static_cast<size_t>(std::countr_zero(bits)));
  };
  const auto matches_at = [&](size_t at) {
    return uint64_t{bits_of(test(load<Lanes>(&text[at])))};
  };
  // One loop over the matches of four blocks has fewer ends for the processor to mispredict.
  size_t first = 0;
  for (; first + 64 <= text.size(); first += 64) {
    visit_all(first, matches_at(first) | matches_at(first + 16) << 16 |
                         matches_at(first + 32) << 32 | matches_at(first + 48) << 48);
  }
  uint64_t bits = 0;
  size_t at = first;
  for (; at + kLanes <= text.size(); at += kLanes) bits |= matches_at(at) << (at - first);
  visit_all(first, bits | uint64_t{matches_in_tail(text, text.size() - at, test)} << (at - first));
}

}  // namespace dnscachesim::formats
