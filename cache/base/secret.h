// Keys for the hashes of tables, so that nobody who sends traffic can make it collide in them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <type_traits>

namespace dnscachesim {

void fill_with_secret(std::span<uint32_t> words);

template <size_t kWords>
std::array<uint32_t, kWords> draw_secret() {
  std::array<uint32_t, kWords> secret;
  fill_with_secret(secret);
  return secret;
}

/// For small keys with no padding: the NH family (Black and others, 1999), in which any two keys
/// collide under one secret in 2^32.
template <typename Key>
class SecretHasher {
 public:
  size_t operator()(const Key& key) const {
    const auto words = std::bit_cast<Words>(key);
    uint64_t sum = 0;
    for (size_t i = 0; i < words.size(); i += 2)
      sum += uint64_t{words[i] + secret_[i]} * (words[i + 1] + secret_[i + 1]);
    return sum;
  }

 private:
  static_assert(std::has_unique_object_representations_v<Key> && sizeof(Key) % 8 == 0);
  using Words = std::array<uint32_t, sizeof(Key) / 4>;

  Words secret_ = draw_secret<sizeof(Key) / 4>();
};

}  // namespace dnscachesim
