// The RRsets that the messages of `Storage::kMessagesOverRrsets` point to.
#pragma once

#include "replay/resolver/pools/pool.h"
#include "replay/resolver/store/cache_store.h"

namespace dnscachesim::replay {

/// The messages hold the records, so this keeps only what each RRset is charged.
class SharedRrsets {
 public:
  /// What has become of a message's RRsets.
  enum class State : uint8_t { kLive, kExpired, kLost };

  explicit SharedRrsets(const PoolPlace& place)
      : pool_(place, {.capacity = place.model.rrset_pool.given({}), .keeps_sizes_only = true}) {}

  /// Takes in a shared part, and gives the seconds that its copy has left. A live copy stays,
  /// unless `must_outlast` is a second that it does not.
  uint32_t share(const AnswerPart& part, Instant now, std::optional<uint32_t> must_outlast) {
    const auto held = pool_.find(part.key, now.second);
    if (held.exists()) touch(held, part.key, now.second);
    uint32_t left = part.lifetime;
    if (held.is_live()) {
      const EntryNotes& copy = pool_.notes_of(part.key);
      const bool may_stay = !must_outlast || copy.ttl_end > *must_outlast;
      const bool is_as_good = copy.lifetime <= part.lifetime && !copy.is_assumed &&
                              pool_.alias_target(part.key) == part.alias_target;
      if (may_stay && (is_as_good || part.is_assumed))
        return std::min(copy.ttl_end - now.second, left);
      // An assumed copy had this one's TTL from when it came.
      const uint32_t age = now.second - (copy.ttl_end - copy.lifetime);
      if (may_stay && copy.is_assumed && age < left) left -= age;
    }
    if (left > 0) pool_.renew(part, left, held, now, {.first_use = uses_++});
    return left;
  }

  /// Where the live alias for `name` leads, for the class and subnet of `question`. That is a use.
  std::optional<wire::Name> follow(wire::Name name, const cache::Key& question, uint32_t now) {
    cache::KeyBuffer bytes;
    const cache::Key alias = cache::Key::encode(
        shared_fields(name, wire::type::kCname, question.fields()), bytes.data());
    return use(alias, now) ? pool_.alias_target(alias) : std::nullopt;
  }

  /// False unless it is live.
  bool use(const cache::Key& key, uint32_t now) {
    const auto held = pool_.find(key, now);
    if (held.is_live()) touch(held, key, now);
    return held.is_live();
  }

  /// An RRset that was evicted is lost to the message, even if it has been stored again.
  State state_of(RrsetRefs refs, uint32_t now) const {
    State state = State::kLive;
    for (size_t i = 0; i < refs.size(); ++i) {
      const EntryNotes* copy = pool_.find_notes(refs[i]);
      if (copy == nullptr || comes_before(refs.serial, copy->serial)) return State::kLost;
      if (now >= copy->expiry) state = State::kExpired;
    }
    return state;
  }

  void touch(RrsetRefs refs, uint32_t now) {
    for (size_t i = 0; i < refs.size(); ++i) {
      const cache::Key key = cache::Key::from_hash(refs[i]);
      touch({pool_.store().find(key), Freshness::kFresh}, key, now);
    }
  }

  /// Removes those whose last use came before this one.
  void keep_since(uint32_t use) {
    for (auto cold = pool_.coldest();
         cold.second != nullptr && comes_before(cold.second->last_use, use); cold = pool_.coldest())
      pool_.store().remove(cold.first);
  }

  uint32_t uses() const { return uses_; }
  Pool<CacheStore>& pool() { return pool_; }

 private:
  void touch(Pool<CacheStore>::Held held, const cache::Key& key, uint32_t now) {
    pool_.touch(held, key, now);
    pool_.notes_of(key).last_use = uses_++;
  }

  Pool<CacheStore> pool_;
  uint32_t uses_ = 0;
};

}  // namespace dnscachesim::replay
