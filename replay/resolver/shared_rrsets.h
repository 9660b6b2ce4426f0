// The RRsets that the messages of `Storage::kMessagesOverRrsets` point to. They take no room.
#pragma once

#include "cache/hash_table.h"
#include "replay/resolver/model/answer.h"
#include "replay/resolver/model/model.h"
#include "replay/resolver/name_arena.h"

namespace dnscachesim::replay {

class SharedRrsets {
 public:
  explicit SharedRrsets(const Model& model)
      : extra_seconds_(model.expiry == Expiry::kLastSecond ? 1 : 0) {}

  /// Takes in a shared part, and gives the seconds that its copy has left. A live copy stays,
  /// unless `must_outlast` is a second that it does not.
  uint32_t share(const AnswerPart& part, uint32_t now, std::optional<uint32_t> must_outlast);

  /// Where the live alias for `name` leads, for the class and subnet of `question`.
  std::optional<wire::Name> alias_target(wire::Name name, const cache::Key& question,
                                         uint32_t now) const;

 private:
  struct Copy {
    uint32_t ttl_end;
    cache::Handle alias_target;
  };

  bool is_live(const Copy* copy, uint32_t now) const {
    return copy != nullptr && now < copy->ttl_end + extra_seconds_;
  }

  uint32_t extra_seconds_;
  cache::HashTable<Copy> copies_;
  NameArena targets_;
  size_t prune_at_ = 0;
};

}  // namespace dnscachesim::replay
