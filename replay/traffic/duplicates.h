// Recognises a response that was recorded twice: by Unbound when it triggers a prefetch, or by
// `tcpdump -i any` when a packet crosses two interfaces.
#pragma once

#include <utility>

#include "replay/traffic/address_set.h"

namespace dnscachesim::replay {

/// A duplicate has the client, port, ID, question and size of a response just before it, with no
/// query between the two. The copies lie close together, so a table that fits the processor's
/// nearest caches finds them.
class Duplicates {
 public:
  /// Well under the time after which a client asks again.
  static constexpr int64_t kWindowNs = formats::kNanosPerSecond / 20;

  void note_query(const formats::Event& query) { slot_of(exchange_of(query)).fingerprint = 0; }

  /// `question` is a hash of the response's question.
  bool is_duplicate(const formats::Event& response, uint64_t question) {
    if (response.client_port == 0) return false;  // two lookups could then look alike

    const uint64_t exchange = exchange_of(response);

    const Slot fresh{(exchange + response.message.bytes().size()) ^ question, response.time_ns};
    const Slot earlier = std::exchange(slot_of(exchange), fresh);
    return earlier.fingerprint == fresh.fingerprint &&
           std::abs(fresh.time_ns - earlier.time_ns) <= kWindowNs;
  }

 private:
  static constexpr int kBits = 10;

  struct Slot {
    uint64_t fingerprint = 0;
    int64_t time_ns = 0;
  };

  static uint64_t exchange_of(const formats::Event& event) {
    return hash_address(event.client, uint64_t{event.client_port} << 16 | event.message.id());
  }
  Slot& slot_of(uint64_t exchange) { return slots_[exchange >> (64 - kBits)]; }

  std::array<Slot, size_t{1} << kBits> slots_{};
};

}  // namespace dnscachesim::replay
