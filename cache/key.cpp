#include "cache/key.h"

#include "cache/wire/secret.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace dnscachesim::cache {
namespace {

constexpr size_t kSecretWords = XXH3_SECRET_DEFAULT_SIZE / sizeof(uint32_t);
using Secret = std::array<uint32_t, kSecretWords>;

KeyHash hash_with(const Secret& secret, const uint8_t* data, size_t size) {
  return XXH3_64bits_withSecret(data, size, secret.data(), sizeof secret) << 32 |
         static_cast<uint32_t>(XXH3_64bits(data, size));
}

[[gnu::noinline, gnu::flatten]] KeyHash hash_any(const Secret& secret, const uint8_t* data,
                                                 size_t size) {
  return hash_with(secret, data, size);
}

// Most keys take one of XXH3's paths, which needs few registers once the others are apart.
[[gnu::flatten]] KeyHash hash_of(const uint8_t* data, size_t size) {
  static const Secret secret = draw_secret<kSecretWords>();
  return size > 16 && size <= 32 ? hash_with(secret, data, size) : hash_any(secret, data, size);
}

}  // namespace

uint64_t stable_hash(Bytes bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

void Key::assign(const KeyFields& fields, uint8_t* out) {
  const size_t name_size = wire::fold_case(fields.name, out).size();
  uint8_t* end = out + name_size;
  if (fields.type < kLongForm && fields.rclass == wire::kClassIn && fields.authenticated &&
      fields.tag.empty()) {
    *end++ = static_cast<uint8_t>(fields.type);
  } else {
    *end++ = static_cast<uint8_t>(kLongForm | (fields.authenticated ? kAuthenticated : 0) |
                                  fields.tag.size());
    end = put_bytes(put_be16(put_be16(end, fields.type), fields.rclass), fields.tag);
  }
  data_ = out;
  size_ = static_cast<uint16_t>(end - out);
  name_size_ = static_cast<uint8_t>(name_size);
  hash_ = hash_of(out, size_);
}

Key Key::at(const uint8_t* first) {
  const DecodedKey decoded = decode_key(first);
  const auto size = static_cast<size_t>(decoded.end - first);
  return {first, decoded.fields.name.size(), size, hash_of(first, size)};
}

Bytes subnet_tag(const wire::ClientSubnet& subnet, uint8_t prefix, SubnetTag& out) {
  const wire::ClientSubnet network = subnet.cut_to(prefix);
  if (network.source_prefix == 0) return {};
  out[0] = network.family;
  out[1] = network.source_prefix;
  return {out.data(), put_bytes(&out[2], network.significant_bytes())};
}

}  // namespace dnscachesim::cache
