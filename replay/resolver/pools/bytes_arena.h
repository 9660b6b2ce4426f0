#pragma once

#include <utility>

#include "cache/base/bytes.h"
#include "cache/base/preload.h"
#include "cache/memory/arena.h"

namespace dnscachesim::replay {

/// Holds what entries point to, such as the targets of aliases, so that a store of sizes can follow
/// that as one of records does. `kNoHandle` stands for no bytes.
class BytesArena {
 public:
  /// Lasts until the handle is assigned to.
  Bytes at(cache::Handle handle) const {
    if (handle == cache::kNoHandle) return {};
    const uint8_t* block = arena_.address(handle);
    return {block + kHeadSize, load_be16(block + sizeof(cache::SizeClass))};
  }

  void preload(cache::Handle handle) const { preload_line(arena_.address(handle)); }

  /// Of at most 65,535 bytes.
  void assign(cache::Handle& handle, Bytes bytes) {
    if (handle != cache::kNoHandle) arena_.release(std::exchange(handle, cache::kNoHandle));
    if (bytes.empty()) return;
    handle = arena_.allocate(cache::Arena::class_for(kHeadSize + bytes.size()));
    uint8_t* size = arena_.address(handle) + sizeof(cache::SizeClass);
    put_bytes(put_be16(size, static_cast<uint16_t>(bytes.size())), bytes);
  }

 private:
  static constexpr size_t kHeadSize = sizeof(cache::SizeClass) + sizeof(uint16_t);

  cache::Arena arena_;
};

}  // namespace dnscachesim::replay
