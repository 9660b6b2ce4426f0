// The key that a model files a response under.
#pragma once

#include "replay/model/model.h"
#include "replay/traffic/demand.h"

namespace dnscachesim::replay {

struct OwnedKey {
  cache::Key key;
  cache::KeyBuffer bytes;
};

/// The demand's question if that is the key, and otherwise `room.key`.
const cache::Key& key_for(const Demand& demand, const Model& model, OwnedKey& room);

}  // namespace dnscachesim::replay
