// Tells why each miss happened, from what a cache has stored before. This changes nothing that the
// cache does, so it may lag behind, on another thread.
#pragma once

#include <mutex>
#include <vector>

#include "replay/trace/history/history.h"

namespace dnscachesim::replay {

/// Something that befell a key in one cache.
struct CacheEvent {
  enum class Kind : uint8_t {
    kMissed,
    kStored,
    kNotStored,
    kNotStoredYet,  ///< what is known of an earlier entry still holds
    kAged,          ///< befalls all keys, whenever `KeyHistory::is_due_to_age`
  };

  cache::KeyHash key = 0;
  uint32_t second = 0;  ///< of a miss; for a stored entry, its expiry
  Kind kind = Kind::kMissed;
  bool expired_early = false;  ///< these two describe a miss
  bool is_uncacheable = false;
};

class MissCauses {
 public:
  explicit MissCauses(History& history) : history_(history) {}

  /// Takes events in order, and leaves `events` empty. May be called from any thread.
  void post(std::vector<CacheEvent>& events);

  /// These two use the history.
  void catch_up();
  MissCounts counts() {
    catch_up();
    return counts_;
  }

 private:
  void take_in(const CacheEvent& event);
  void age(uint32_t now);

  History& history_;
  uint32_t aged_at_ = 0;
  MissCounts counts_{};
  std::vector<CacheEvent> in_hand_;
  std::mutex mutex_;
  std::vector<CacheEvent> posted_;
};

}  // namespace dnscachesim::replay
