// Seeded names and record data, the same on every platform.
#pragma once

#include "cache/base/split_mix.h"
#include "cache/wire/name.h"

namespace dnscachesim::replay {

/// Within one kind of name and one seed, numbers below this give distinct names.
constexpr uint64_t kMaxSyntheticNames = uint64_t{1} << 40;

enum class NameKind : uint8_t {
  kSite,    ///< host.domain.test, of 20 to 30 characters
  kTarget,  ///< host.domain.cdn.test, where aliases lead
  kFlood,   ///< label.flooded.test
};

/// One name, and the source of everything else about it.
class SyntheticName {
 public:
  SyntheticName(uint64_t seed, NameKind kind, uint64_t number);

  wire::Name name() const { return wire::Name({bytes_.data(), size_}); }
  wire::Name zone() const { return name().parent(); }
  /// The same numbers for the same name and `purpose`.
  SplitMix random_for(uint64_t purpose) const { return SplitMix(mix_bits(identity_ + purpose)); }

 private:
  uint64_t identity_;
  std::array<uint8_t, 64> bytes_;
  size_t size_;
};

/// Holds any data that the functions below write. They return the end of what they wrote.
using DataBuffer = std::array<uint8_t, 256>;

/// For A, AAAA, or TXT of 64 to 224 bytes.
uint8_t* put_address_or_text(uint8_t* out, uint16_t type, SplitMix& random);
uint8_t* put_soa(uint8_t* out, wire::Name zone, uint32_t minimum_ttl);
/// Says that its owner has a signature and nothing else.
uint8_t* put_nsec(uint8_t* out, wire::Name zone);

struct SignedSet {
  wire::Name owner;
  wire::Name signer;
  uint16_t type = 0;
  uint32_t ttl = 0;
};
/// Shaped like an ECDSA P-256 signature. It does not verify.
uint8_t* put_rrsig(uint8_t* out, const SignedSet& set, SplitMix& random);

}  // namespace dnscachesim::replay
