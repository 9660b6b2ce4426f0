#include "replay/tools/convert/recent_messages.h"

namespace dnscachesim::replay {

Bytes RecentMessages::find(const Cipher::Digest& digest, size_t size) const {
  const uint64_t end = slot_of(digest);
  const size_t whole = digest.size() + size;
  if (end % kRingSize < whole || written_ - (end - whole) > kRingSize) return {};
  const Bytes kept = ring_.values().subspan(end % kRingSize - whole, whole);
  return same_bytes(kept.first(digest.size()), digest) ? kept.last(size) : Bytes();
}

void RecentMessages::add(const Cipher::Digest& digest, Bytes message) {
  const size_t whole = digest.size() + message.size();
  if (const size_t left = kRingSize - written_ % kRingSize; left <= whole) written_ += left;
  put_bytes(put_bytes(&ring_[written_ % kRingSize], digest), message);
  slot_of(digest) = written_ += whole;
}

}  // namespace dnscachesim::replay
