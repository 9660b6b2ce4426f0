#include "cache/key.h"

#include "cache/base/secret.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace dnscachesim::cache {
namespace {

constexpr size_t kSecretWords = XXH3_SECRET_DEFAULT_SIZE / sizeof(uint32_t);

// Drawn before any other static object is made, since one of those may be a cache.
[[gnu::init_priority(101)]] const std::array<uint32_t, kSecretWords> kSecret =
    draw_secret<kSecretWords>();

KeyHash hash_both_ways(Bytes key) {
  return XXH3_64bits_withSecret(key.data(), key.size(), kSecret.data(), sizeof kSecret) << 32 |
         static_cast<uint32_t>(XXH3_64bits(key.data(), key.size()));
}

[[gnu::noinline, gnu::flatten]] KeyHash hash_any_size(Bytes key) {
  return hash_both_ways(key);
}

}  // namespace

// Most keys take one of XXH3's paths, which needs few registers once the others are apart.
[[gnu::flatten]] KeyHash Key::hash_of(Bytes encoded) {
  return encoded.size() > 16 && encoded.size() <= 32 ? hash_both_ways(encoded)
                                                     : hash_any_size(encoded);
}

uint64_t stable_hash(Bytes bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace dnscachesim::cache
