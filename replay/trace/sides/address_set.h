// A small set of addresses that is asked about every packet.
#pragma once

#include <bitset>
#include <set>

#include "formats/event.h"

namespace dnscachesim::replay {

constexpr uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;

/// Quick, and good in its upper bits.
inline uint64_t hash_address(const formats::Address& address, uint64_t salt = 0) {
  const uint8_t* octets = address.octets.data();
  return ((load_native<uint64_t>(octets) + salt) * kOddMultiplier +
          __builtin_bswap64(load_native<uint64_t>(octets + 8))) *
         kOddMultiplier;
}

/// Of the client, port and ID, which a query and its response share.
inline uint64_t hash_exchange(const formats::Event& event) {
  return hash_address(event.client, uint64_t{event.client_port} << 16 | event.message.id());
}

class AddressSet {
 public:
  /// Later addresses are not added.
  static constexpr size_t kMaxSize = 4096;

  bool contains(const formats::Address& address) const {
    return maybe_[bit_of(address)] && addresses_.contains(address);
  }

  void insert(const formats::Address& address) {
    if (addresses_.size() == kMaxSize) return;
    maybe_[bit_of(address)] = true;
    addresses_.insert(address);
  }

  size_t size() const { return addresses_.size(); }

 private:
  static constexpr int kBits = 13;
  static size_t bit_of(const formats::Address& address) {
    const uint8_t* octets = address.octets.data();
    return (load_native<uint64_t>(octets) + load_native<uint64_t>(octets + 8)) * kOddMultiplier >>
           (64 - kBits);
  }

  std::bitset<size_t{1} << kBits> maybe_;  // turns most strangers away at once
  std::set<formats::Address> addresses_;
};

}  // namespace dnscachesim::replay
