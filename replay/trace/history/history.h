// What the simulator remembers of every key and RRset that it has seen. No cache pays for this.
#pragma once

#include "cache/base/preload.h"
#include "cache/base/split_mix.h"
#include "cache/key.h"
#include "cache/memory/pages.h"
#include "replay/trace/history/key_history.h"

namespace dnscachesim::replay {

/// Past its first 32 MiB, it takes 19 to 24 bytes a hash. At its limit, each new hash displaces
/// an old one.
class History {
 public:
  static constexpr uint64_t kDefaultLimit = uint64_t{768} << 20;

  explicit History(uint64_t limit_bytes);

  /// The first fetches most of a run of slots. A history that was used lately is in the first of
  /// them.
  void preload(cache::KeyHash hash) const {
    const KeyHistory* home = &slots_[home_of(hash)];
    preload_line(home);
    preload_line(home, usual_run_bytes_ / 2);
    preload_line(home, usual_run_bytes_);
  }
  void preload_recent(cache::KeyHash hash) const { preload_line(&slots_[home_of(hash)]); }

  /// Valid until the next call. The history trades places with the one in its home slot, so busy
  /// keys are found at once and idle ones drift to the end of their run.
  KeyHistory& operator[](cache::KeyHash hash) {
    KeyHistory& home = slots_[home_of(hash)];
    if (home.fingerprint_ == fingerprint_of(hash)) return home;
    KeyHistory& slot = slot_for(hash);
    KeyHistory& known = slot.fingerprint_ != 0 ? slot : add(hash, slot);
    KeyHistory& new_home = slots_[home_of(hash)];  // the table may have grown
    std::swap(known, new_home);
    return new_home;
  }

  /// With the empty slots.
  std::span<KeyHistory> all() { return slots_.values(); }

  uint64_t bytes() const { return slots_.pages().size(); }
  /// How many histories were displaced.
  uint64_t forgotten() const { return forgotten_; }

 private:
  static constexpr int kDroppedBits = 64 - KeyHistory::kFingerprintBits;

  static uint64_t fingerprint_of(cache::KeyHash hash) {
    return std::max<uint64_t>(1, hash >> kDroppedBits);
  }
  static cache::KeyHash hash_of(const KeyHistory& known) {
    return uint64_t{known.fingerprint_} << kDroppedBits;
  }
  size_t home_of(cache::KeyHash hash) const {
    return scale_to(cache::secret_half(hash), slots_.size());
  }
  size_t after(size_t at) const { return at + 1 == slots_.size() ? 0 : at + 1; }

  // The hash's slot, or the empty one where it belongs.
  KeyHistory& slot_for(cache::KeyHash hash) const {
    const uint64_t fingerprint = fingerprint_of(hash);
    size_t at = home_of(hash);
    while (slots_[at].fingerprint_ != fingerprint && slots_[at].fingerprint_ != 0) at = after(at);
    return slots_[at];
  }

  KeyHistory& add(cache::KeyHash hash, KeyHistory& empty);
  size_t next_size() const;
  void grow();

  size_t max_slots_;
  cache::PageArray<KeyHistory> slots_;
  size_t count_ = 0;
  size_t usual_run_bytes_ = 0;  // at the present load
  uint64_t forgotten_ = 0;
};

}  // namespace dnscachesim::replay
