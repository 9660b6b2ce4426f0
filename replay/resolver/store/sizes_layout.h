#pragma once

#include <stdexcept>

#include "cache/layout/layout.h"

namespace dnscachesim::replay {

/// Keeps a key's hash and no records, and is charged what a real layout's entry would be. A cache
/// of these evicts exactly as one of real entries does.
class SizesLayout final : public cache::Layout {
 public:
  struct [[gnu::packed]] Body {
    cache::KeyHash hash;
    int32_t outside;
  };

  /// `outside` is the real entry's allocated bytes, less those of this layout's own block.
  cache::EntrySize stage_size(cache::KeyHash hash, int32_t outside) {
    staged_ = {hash, outside};
    return {sizeof(Body), outside};
  }

  void commit(uint8_t* body) override { std::memcpy(body, &staged_, sizeof staged_); }
  bool holds(const uint8_t* body, const cache::Key& key) const override {
    return load_native<cache::KeyHash>(body) == key.hash();
  }
  cache::Key key(const uint8_t* body, cache::KeyBuffer& /*scratch*/) const override {
    return cache::Key::from_hash(load_native<cache::KeyHash>(body));
  }
  int32_t outside_bytes(const uint8_t* body) const override {
    return load_native<int32_t>(body + offsetof(Body, outside));
  }

  cache::EntrySize stage(const cache::Key& /*key*/, const wire::Answer& /*answer*/,
                         uint32_t /*expiry*/) override {
    has_no_records();
  }
  void write(uint8_t* /*body*/, uint32_t /*seconds_left*/,
             cache::ResponseWriter& /*out*/) override {
    has_no_records();
  }
  cache::EntryAccount account(const uint8_t* /*body*/) const override { has_no_records(); }

 private:
  [[noreturn]] static void has_no_records() {
    throw std::logic_error("a cache of sizes has no records");
  }

  Body staged_{};
};

}  // namespace dnscachesim::replay
