// Recognises a response that was recorded twice: by Unbound when it triggers a prefetch, or by
// `tcpdump -i any` when a packet crosses two interfaces.
#pragma once

#include <utility>

#include "replay/trace/sides/address_set.h"

namespace dnscachesim::replay {

/// A duplicate has the client, port, ID, question and size of a response just before it, with no
/// query between the two. The copies lie close together, so a table that fits the processor's
/// nearest caches finds them.
class Duplicates {
 public:
  /// Well under the time after which a client asks again.
  static constexpr int64_t kWindowNs = formats::kNanosPerSecond / 20;

  /// Where a response's copy would be.
  struct Exchange {
    uint64_t hash = 0;
    bool was_asked = false;  ///< since the last response there
  };

  /// These two take all messages in order.
  void note_query(const formats::Event& query) {
    was_asked_[place_of(hash_exchange(query))] = true;
  }
  Exchange note_response(const formats::Event& response) {
    if (response.client_port == 0) return {};
    const uint64_t hash = hash_exchange(response);
    preload_line(&slots_[place_of(hash)]);
    return {hash, std::exchange(was_asked_[place_of(hash)], false)};
  }

  /// Takes the responses in order, at any time after they were noted. `question` is a hash.
  bool is_duplicate(const formats::Event& response, Exchange exchange, uint64_t question) {
    if (response.client_port == 0) return false;  // two lookups could then look alike
    const Slot fresh{(exchange.hash + response.message.bytes().size()) ^ question,
                     response.time_ns};
    const Slot earlier = std::exchange(slots_[place_of(exchange.hash)], fresh);
    return !exchange.was_asked && earlier.fingerprint == fresh.fingerprint &&
           std::abs(fresh.time_ns - earlier.time_ns) <= kWindowNs;
  }

 private:
  static constexpr int kBits = 10;

  struct Slot {
    uint64_t fingerprint = 0;
    int64_t time_ns = 0;
  };

  static size_t place_of(uint64_t hash) { return hash >> (64 - kBits); }

  std::array<Slot, size_t{1} << kBits> slots_{};
  std::array<bool, size_t{1} << kBits> was_asked_{};
};

}  // namespace dnscachesim::replay
