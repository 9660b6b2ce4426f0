// The key that a model files a response under.
#pragma once

#include "replay/resolver/model/model.h"
#include "replay/trace/lookup/lookup.h"

namespace dnscachesim::replay {

struct OwnedKey {
  cache::Key key;
  cache::KeyBuffer bytes;
};

/// The demand's question if that is the key, and otherwise `room.key`.
const cache::Key& key_for(const Lookup& demand, const Model& model, OwnedKey& room);

/// Tells cheaply, for most demands, that `key_for` would give the question.
inline bool is_keyed_by_question(const Lookup& demand, const Model& model) {
  return demand.has_plain_key && model.ecs.mode != EcsRule::Mode::kPrefix && !model.key.dnssec_ok &&
         !model.key.whole_packet;
}

}  // namespace dnscachesim::replay
