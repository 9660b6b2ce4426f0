// Follows a question through a cache of RRsets.
#pragma once

#include "replay/resolver/pools/pools.h"

namespace dnscachesim::replay {

template <typename Store>
class CachedChains {
 public:
  using Entry = typename Pools<Store>::Entry;

  /// What answers at one name. It lasts until the next is looked for.
  struct CachedLink {
    Entry entry;
    cache::Key key;
    std::optional<wire::Name> target;  ///< if it is an alias
  };

  CachedChains(Pools<Store>& pools, const Model& model)
      : pools_(pools),
        nxdomain_covers_types_(model.nxdomain_covers_types),
        root_denial_covers_tld_(model.recursion && model.recursion->root_denial_covers_tld) {}

  /// Of the type asked for, an NXDOMAIN and an alias; the first of these, if they are as fresh.
  CachedLink freshest_at(const cache::Key& question, uint32_t now) {
    const wire::Name name = question.name();
    const cache::Key denial = question.with(name, kEveryType, denial_bytes_);
    const cache::Key alias = question.with(name, wire::type::kCname, alias_bytes_);
    for (const cache::Key* key : {&question, &denial, &alias}) pools_.main().preload(key->hash());

    CachedLink best{pools_.find(question, now), question};
    const auto can_improve = [&] { return best.entry.held.freshness != Freshness::kFresh; };
    const auto consider = [&](const cache::Key& key, std::optional<wire::Name> target) {
      const Entry entry = pools_.find(key, now);
      if (entry.held.freshness < best.entry.held.freshness) best = {entry, key, target};
    };
    if (can_improve() && nxdomain_covers_types_) consider(denial, std::nullopt);
    if (can_improve() && question.fields().type != wire::type::kAny) {
      if (const auto target = pools_.main().alias_target(alias)) consider(alias, target);
    }
    if (can_improve() && root_denial_covers_tld_)
      consider(cache::Key::encode({one_below(name, 1), kEveryType}, tld_bytes_.data()),
               std::nullopt);
    return best;
  }

  /// Calls `visit` with each link and the question at its name, up to one that is gone or is no
  /// alias. False if the aliases form a loop.
  template <typename Visitor>
  bool for_each_link(const cache::Key& first, uint32_t now, Visitor visit) {
    const uint16_t type = first.fields().type;
    cache::KeyBuffer bytes;
    cache::Key question = first;
    for (int aliases = 0; aliases <= kMostAliases; ++aliases) {
      const CachedLink link = freshest_at(question, now);
      visit(link, question);
      if (!link.target) return true;
      question = first.with(*link.target, type, bytes);
    }
    return false;
  }

 private:
  Pools<Store>& pools_;
  bool nxdomain_covers_types_;
  bool root_denial_covers_tld_;
  cache::KeyBuffer denial_bytes_;  // these are of the last link
  cache::KeyBuffer alias_bytes_;
  cache::KeyBuffer tld_bytes_;
};

}  // namespace dnscachesim::replay
