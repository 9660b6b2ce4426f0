// What the latest distinct messages were rewritten to. It only saves time.
#pragma once

#include "cache/memory/pages.h"
#include "replay/tools/convert/cipher.h"

namespace dnscachesim::replay {

/// Messages lie in a ring, each after its digest, and the newest take the room of the oldest.
class RecentMessages {
 public:
  /// Empty unless it was added under this digest. Lasts until the next is added.
  Bytes find(const Cipher::Digest& digest, size_t size) const;
  void add(const Cipher::Digest& digest, Bytes message);

 private:
  static constexpr size_t kRingSize = size_t{128} << 20;
  static constexpr size_t kSlots = size_t{1} << 21;

  uint64_t& slot_of(const Cipher::Digest& digest) const {
    return ends_[load_native<uint64_t>(digest.data()) % kSlots];
  }

  cache::PageArray<uint8_t> ring_{kRingSize};
  cache::PageArray<uint64_t> ends_{kSlots};  // as `written_` was after each
  uint64_t written_ = 0;
};

}  // namespace dnscachesim::replay
