#pragma once

#include <algorithm>
#include <array>

#include "cache/base/preload.h"
#include "cache/base/split_mix.h"
#include "cache/key.h"
#include "cache/memory/pages.h"

namespace dnscachesim::cache {

/// A count-min sketch of 4-bit counters, 16 for each key that it is sized for. A key's four
/// counters share a cache line. All are halved after ten additions per key, so old fame fades.
class FrequencySketch {
 public:
  /// Grows to suit so many keys, keeping its estimates.
  void reserve(uint64_t keys) {
    keys_ = std::max(keys_, keys);
    if (keys_ <= lines_.size() * kWordsPerLine) return;
    PageArray<Line> doubled(2 * lines_.size());
    for (size_t i = 0; i < doubled.size(); ++i) doubled[i] = lines_[i & (lines_.size() - 1)];
    lines_ = std::move(doubled);
  }

  void add(KeyHash hash) {
    uint64_t added = 0;
    for_each_counter(hash, [&](uint64_t& word, unsigned shift) {
      const uint64_t step = (word >> shift & kMaxCount) != kMaxCount ? 1 : 0;
      word += step << shift;
      added |= step;
    });
    additions_ += added;
    if (additions_ >= 10 * keys_) halve();
  }

  unsigned estimate(KeyHash hash) const {
    uint64_t least = kMaxCount;
    for_each_counter(hash, [&](uint64_t word, unsigned shift) {
      least = std::min(least, word >> shift & kMaxCount);
    });
    return static_cast<unsigned>(least);
  }

  void preload(KeyHash hash) const { preload_line(&line_of(hash)); }
  const Pages& pages() const { return lines_.pages(); }

 private:
  static constexpr size_t kWordsPerLine = 8;
  static constexpr uint64_t kMaxCount = 15;
  using Line = std::array<uint64_t, kWordsPerLine>;

  Line& line_of(KeyHash hash) const { return lines_[stable_half(hash) & (lines_.size() - 1)]; }

  // One counter in each pair of words.
  template <typename Visitor>
  void for_each_counter(KeyHash hash, Visitor visit) const {
    Line& line = line_of(hash);
    uint64_t bits = mix_bits(stable_half(hash));
    for (size_t pair = 0; pair < kWordsPerLine; pair += 2, bits >>= 5) {
      visit(line[pair + (bits & 1)], static_cast<unsigned>(bits >> 1 & 15) * 4);
    }
  }

  void halve() {
    for (Line& line : lines_.values()) {
      for (uint64_t& word : line) word = word >> 1 & 0x7777777777777777;
    }
    additions_ /= 2;
  }

  PageArray<Line> lines_{1};  // a power of two
  uint64_t keys_ = 1;
  uint64_t additions_ = 0;
};

}  // namespace dnscachesim::cache
