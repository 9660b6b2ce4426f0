// Keyed permutations that keep the length and form of what they hide. All are built on SipHash-2-4
// from libsodium, as the pseudo-random function.
#pragma once

#include <array>

#include "cache/base/bytes.h"

namespace dnscachesim::replay {

/// Splits the 256 byte values into runs. A permutation keeps each byte within its run.
struct Alphabet {
  struct Run {
    uint8_t first = 0;
    uint16_t size = 1;
  };
  std::array<Run, 256> run_of;

  /// Lower-case letters, digits, and bytes from 128 up. Any other byte stays as it is.
  static const Alphabet& of_labels();
  /// Printable ASCII, the bytes below it, and those above.
  static const Alphabet& of_text();
  /// One run.
  static const Alphabet& of_bytes();
};

class Cipher {
 public:
  using Digest = std::array<uint8_t, 16>;

  /// From a secret of any length.
  static Cipher from_secret(Bytes secret);

  /// An independent cipher for each `context`.
  Cipher derive(Bytes context) const;
  /// Nobody who lacks the key can find two inputs with the same.
  Digest digest(Bytes input) const { return derive(input).key_; }

  /// One to one among the strings of a given length.
  void permute(std::span<uint8_t> bytes, const Alphabet& alphabet) const;

  /// One to one, and two results share exactly as many leading bits as their inputs do: the scheme
  /// of Crypto-PAn (Xu, Fan, Ammar and Moon, 2002). At most 16 bytes.
  void permute_address(std::span<uint8_t> address) const;

 private:
  uint64_t hash(Bytes input) const;
  uint64_t draw(uint64_t number) const;
  void shuffle_one(uint8_t& byte, Alphabet::Run run) const;
  void add_stream(std::span<uint8_t> bytes, const Alphabet& alphabet, uint64_t seed) const;

  Digest key_{};
};

}  // namespace dnscachesim::replay
