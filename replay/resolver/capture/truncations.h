#pragma once

#include <optional>

#include "cache/hash_table.h"

namespace dnscachesim::replay {

/// Truncated responses that await their retry over TCP.
class Truncations {
 public:
  void add(cache::KeyHash key, uint32_t now, uint32_t node) {
    if (waiting_.size() > prune_at_) {
      waiting_.erase_if([&](const Waiting& waiting) { return now - waiting.second > kPatience; });
      prune_at_ = 2 * waiting_.size() + 1024;
    }
    waiting_[key] = {now, node};
  }

  /// If the key's last response was truncated a moment ago: the node that sent it.
  std::optional<uint32_t> take(cache::KeyHash key, uint32_t now) {
    const Waiting* found = waiting_.find(key);
    if (found == nullptr) return std::nullopt;
    const Waiting waiting = *found;
    waiting_.erase(key);
    return now - waiting.second > kPatience ? std::nullopt : std::optional(waiting.node);
  }

 private:
  static constexpr uint32_t kPatience = 5;  // seconds

  struct Waiting {
    uint32_t second;
    uint32_t node;
  };

  cache::HashTable<Waiting> waiting_;
  size_t prune_at_ = 0;
};

}  // namespace dnscachesim::replay
