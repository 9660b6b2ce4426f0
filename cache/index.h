// Finds 32-bit handles by hash. It holds no keys: the caller confirms each candidate.
#pragma once

#include <algorithm>
#include <bit>
#include <stdexcept>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__ARM_NEON) && defined(__aarch64__)
#include <arm_neon.h>
#endif

#include "cache/base/split_mix.h"
#include "cache/key.h"
#include "cache/memory/arena.h"

namespace dnscachesim::cache {

/// One cache line:
///
///   | 12 tags of 1 byte | 8 counts of 4 bits | 12 handles of 4 bytes |
struct alignas(64) Bucket {
  static constexpr size_t kSlots = 12;
  static constexpr uint8_t kEmpty = 0;
  static constexpr uint32_t kMany = 15;

  std::array<uint8_t, kSlots> tags;
  /// Handles that found this bucket full and lie in a later one, by three bits of their tags. A
  /// count that reaches `kMany` stays there.
  uint32_t passed;
  std::array<Handle, kSlots> handles;

  static unsigned shift_for(uint8_t tag) { return tag % 8 * 4; }
  uint32_t passed_with(uint8_t tag) const { return passed >> shift_for(tag) & kMany; }
  bool was_passed_by(uint8_t tag) const { return passed_with(tag) != 0; }
  void count_passing(uint8_t tag, int change) {
    if (passed_with(tag) != kMany) passed += static_cast<uint32_t>(change) << shift_for(tag);
  }

  /// Bit i is set if slot i has `tag`.
  unsigned slots_with_portably(uint8_t tag) const {
    unsigned slots = 0;
    for (size_t i = 0; i < kSlots; ++i) slots |= unsigned{tags[i] == tag} << i;
    return slots;
  }

  unsigned slots_with(uint8_t tag) const {
#if defined(__SSE2__)
    const __m128i lanes = _mm_load_si128(reinterpret_cast<const __m128i*>(this));
    const __m128i equal = _mm_cmpeq_epi8(lanes, _mm_set1_epi8(static_cast<char>(tag)));
    return static_cast<unsigned>(_mm_movemask_epi8(equal)) & ((1U << kSlots) - 1);
#elif defined(__ARM_NEON) && defined(__aarch64__)
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 0, 0, 0, 0};
    const uint8x16_t lanes = vld1q_u8(reinterpret_cast<const uint8_t*>(this));
    const uint8x16_t bits = vandq_u8(vceqq_u8(lanes, vdupq_n_u8(tag)), weights);
    return vaddv_u8(vget_low_u8(bits)) | unsigned{vaddv_u8(vget_high_u8(bits))} << 8;
#else
    return slots_with_portably(tag);
#endif
  }
};
static_assert(sizeof(Bucket) == 64);

/// Has a fixed size; to grow, the owner makes a larger one and inserts everything again.
class Index {
 public:
  static constexpr size_t kHandlesPerBucket = 10;  ///< on average, when full

  static uint64_t bytes_for(uint64_t handles) { return buckets_for(handles) * sizeof(Bucket); }

  static uint64_t capacity_for(uint64_t handles) {
    return buckets_for(handles) * kHandlesPerBucket;
  }
  static uint64_t grown(uint64_t capacity) { return capacity + capacity / 2; }

  explicit Index(uint64_t handles = 1) : buckets_(buckets_for(handles)) {}

  uint64_t capacity() const { return buckets_.size() * kHandlesPerBucket; }
  const Pages& pages() const { return buckets_.pages(); }

  void preload(KeyHash hash) const { preload_line(&buckets_[home_of(hash)]); }
  /// With the second bucket, which holds what a full one could not.
  void preload_for_likely(KeyHash hash) const {
    preload(hash);
    preload_line(&buckets_[second_of(hash)]);
  }

  /// The third, since a search for an absent key goes on until a bucket was never passed.
  void preload_for_insert(KeyHash hash) const {
    preload_line(&buckets_[second_of(hash)], sizeof(Bucket));
  }

  template <typename Predicate>
  Handle find(KeyHash hash, Predicate is_wanted) const {
    for (size_t at = home_of(hash), hop = 0; hop <= buckets_.size(); at = after(at, hash, hop++)) {
      const Bucket& bucket = buckets_[at];
      for (unsigned slots = bucket.slots_with(tag_of(hash)); slots != 0; slots &= slots - 1) {
        const Handle handle = bucket.handles[std::countr_zero(slots)];
        if (is_wanted(handle)) return handle;
      }
      if (!bucket.was_passed_by(tag_of(hash))) break;
    }
    return kNoHandle;
  }

  /// A guess at what `find` will give: some handle, or none. It has no branch to predict.
  Handle likely(KeyHash hash) const {
    const uint8_t tag = tag_of(hash);
    const size_t home = home_of(hash);
    const size_t is_further =
        size_t{buckets_[home].slots_with(tag) == 0} & size_t{buckets_[home].was_passed_by(tag)};
    const Bucket& bucket =
        buckets_[std::min(home + is_further * first_hop_of(tag), buckets_.size() - 1)];
    const unsigned slots = bucket.slots_with(tag);
    return bucket.handles[std::countr_zero(slots | 1U << (Bucket::kSlots - 1))] *
           Handle{slots != 0};
  }

  /// The index must hold fewer than `capacity` handles.
  void insert(KeyHash hash, Handle handle) {
    for (size_t at = home_of(hash), hop = 0;; at = after(at, hash, hop++)) {
      Bucket& bucket = buckets_[at];
      if (const unsigned slots = bucket.slots_with(Bucket::kEmpty); slots != 0) {
        bucket.tags[std::countr_zero(slots)] = tag_of(hash);
        bucket.handles[std::countr_zero(slots)] = handle;
        return;
      }
      bucket.count_passing(tag_of(hash), +1);
    }
  }

  /// These two throw `std::logic_error` unless `handle` was inserted under `hash`.
  void erase(KeyHash hash, Handle handle) {
    const auto [bucket, slot] = place_of(hash, handle, -1);
    bucket->tags[slot] = Bucket::kEmpty;
  }

  void replace(KeyHash hash, Handle handle, Handle replacement) {
    const auto [bucket, slot] = place_of(hash, handle, 0);
    bucket->handles[slot] = replacement;
  }

 private:
  static uint64_t buckets_for(uint64_t handles) {
    return std::max<uint64_t>(1, (handles + kHandlesPerBucket - 1) / kHandlesPerBucket);
  }
  static uint8_t tag_of(KeyHash hash) {
    return std::max<uint8_t>(1, static_cast<uint8_t>(secret_half(hash)));
  }

  // Adds `passing` to the counts of the buckets on the way.
  std::pair<Bucket*, int> place_of(KeyHash hash, Handle handle, int passing) {
    const uint8_t tag = tag_of(hash);
    for (size_t at = home_of(hash), hop = 0; hop <= buckets_.size(); at = after(at, hash, hop++)) {
      Bucket& bucket = buckets_[at];
      for (unsigned slots = bucket.slots_with(tag); slots != 0; slots &= slots - 1) {
        if (bucket.handles[std::countr_zero(slots)] == handle)
          return {&bucket, std::countr_zero(slots)};
      }
      bucket.count_passing(tag, passing);
    }
    fail_to_find();
  }
  [[noreturn, gnu::noinline]] static void fail_to_find() {
    throw std::logic_error("an entry is not in the index under its key");
  }

  size_t home_of(KeyHash hash) const { return scale_to(secret_half(hash), buckets_.size()); }

  // A full bucket's overflow is spread over eight others, and goes on from there in steps of one.
  // With steps of one alone, full buckets form runs, and searches under churn are twice as long.
  static size_t first_hop_of(uint8_t tag) { return tag % 8 * 2 + 1; }
  size_t second_of(KeyHash hash) const {
    return std::min(home_of(hash) + first_hop_of(tag_of(hash)), buckets_.size() - 1);
  }
  size_t after(size_t at, KeyHash hash, size_t hop) const {
    if (hop == 0) return second_of(hash);
    return at + 1 == buckets_.size() ? 0 : at + 1;
  }

  PageArray<Bucket> buckets_;
};

}  // namespace dnscachesim::cache
