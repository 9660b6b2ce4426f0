#include "replay/resolver/shared_rrsets.h"

namespace dnscachesim::replay {

uint32_t SharedRrsets::share(const AnswerPart& part, uint32_t now,
                             std::optional<uint32_t> must_outlast) {
  if (copies_.size() > prune_at_) {
    copies_.erase_if([&](Copy copy) {
      if (copy.ttl_end < now) targets_.assign(copy.alias_target, std::nullopt);
      return copy.ttl_end < now;
    });
    prune_at_ = 2 * copies_.size() + 1024;
  }
  const Copy* held = copies_.find(part.key.hash());
  const bool stays = is_live(held, now) && (!must_outlast || held->ttl_end > *must_outlast);
  const uint32_t left = stays ? std::min(held->ttl_end - now, part.lifetime) : part.lifetime;
  Copy& copy = copies_[part.key.hash()];
  copy.ttl_end = now + left;
  targets_.assign(copy.alias_target, part.alias_target);
  return left;
}

std::optional<wire::Name> SharedRrsets::alias_target(wire::Name name, const cache::Key& question,
                                                     uint32_t now) const {
  const Copy* alias = copies_.find(shared_key(name, wire::type::kCname, question).hash());
  return is_live(alias, now) ? targets_.at(alias->alias_target) : std::nullopt;
}

}  // namespace dnscachesim::replay
