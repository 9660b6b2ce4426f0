#pragma once

#include <optional>
#include <utility>

#include "cache/memory/arena.h"
#include "cache/wire/name.h"

namespace dnscachesim::replay {

/// Holds the targets of cached aliases, so that a store of sizes can follow them as one of records
/// does. `kNoHandle` stands for no name.
class NameArena {
 public:
  /// Lasts until the handle is assigned to.
  std::optional<wire::Name> at(cache::Handle name) const {
    if (name == cache::kNoHandle) return std::nullopt;
    return wire::Name::at(arena_.address(name) + sizeof(cache::SizeClass));
  }

  void assign(cache::Handle& handle, std::optional<wire::Name> name) {
    if (handle != cache::kNoHandle) arena_.release(std::exchange(handle, cache::kNoHandle));
    if (!name) return;
    handle = arena_.allocate(cache::Arena::class_for(sizeof(cache::SizeClass) + name->size()));
    put_bytes(arena_.address(handle) + sizeof(cache::SizeClass), name->bytes());
  }

 private:
  cache::Arena arena_;
};

}  // namespace dnscachesim::replay
