// How a resolver's size setting is shared out among its pools.
#pragma once

#include <optional>
#include <string_view>

#include "cache/entries.h"

namespace dnscachesim::replay {

enum class PoolKind : uint8_t {
  kMain,
  kNegative,     ///< denials and failures
  kRrsets,       ///< those that the messages of `Storage::kMessagesOverRrsets` point to
  kDelegations,  ///< else they are with the RRsets, or in the main pool
  kPackets,      ///< whole responses, in front of the other pools
};

/// A pool, and the room that it gets.
struct Room {
  /// Of a size with a limit.
  using Share = uint64_t (*)(cache::Capacity size);
  static uint64_t whole(cache::Capacity size) { return size.limit; }

  std::string_view name = "cache";
  Share share = whole;                 ///< null: the size does not limit this pool
  std::optional<cache::Capacity> own;  ///< from a setting of its own, in place of a share
  bool is_sized_apart = false;         ///< it has such a setting, in entries, for `size` to advise

  cache::Capacity given(cache::Capacity size) const {
    if (own) return *own;
    if (share == nullptr) return {};
    return size.is_unlimited() ? size
                               : cache::Capacity{size.unit, std::max<uint64_t>(1, share(size))};
  }

  /// A size, at most a thousandth above the least, whose share holds so much.
  uint64_t size_for(cache::Capacity need) const {
    cache::Capacity size = need;
    while (share != nullptr && share(size) < need.limit) size.limit += 1 + size.limit / 1000;
    return size.limit;
  }
};

}  // namespace dnscachesim::replay
