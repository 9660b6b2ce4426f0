#include "replay/resolver/fetch/relayed_answer.h"

namespace dnscachesim::replay {

Answer RelayedAnswer::of(Answer answer, const Model& front, const Backing& backing, uint32_t now) {
  if (!read_ttls(backing, now)) return answer;
  const uint32_t least = std::ranges::min(ttls_);
  const uint32_t least_of_zones =
      std::ranges::min(answer.parts, {}, &AnswerPart::zone_lifetime).zone_lifetime;
  parts_.assign(answer.parts.begin(), answer.parts.end());
  for (AnswerPart& part : parts_) {
    if (part.lifetime == 0) continue;
    const bool is_whole = part.role == Role::kNeeded && front.storage != Storage::kRrsets;
    // All records of a message are equally old.
    uint32_t ttl = least + (is_whole ? 0 : part.zone_lifetime - least_of_zones);
    if (!is_whole && ttls_.size() > std::max<size_t>(1, part.links_after))
      ttl = ttls_[ttls_.size() - 1 - part.links_after];
    const auto kind =
        part.is_negative ? cache::AnswerKind::kNegative : cache::AnswerKind::kPositive;
    const bool is_too_short = front.min_ttl_rejects && ttl < front.ttl.min;
    part.lifetime =
        is_too_short ? 0
                     : std::min(front.ttl.apply(kind, wire::Section::kAuthority, ttl), kLongestTtl);
    part.zone_lifetime = zone_ttl_ + std::min(kLongestTtl, part.zone_lifetime - least_of_zones);
  }
  return {parts_};
}

bool RelayedAnswer::read_ttls(const Backing& backing, uint32_t now) {
  ResolverCache<CacheStore>& cache = *backing.cache;
  const Model& model = cache.model();
  ttls_.clear();
  zone_ttl_ = kLongestTtl;
  bool is_whole = true;
  const auto read = [&](const Pools<CacheStore>::Entry& entry, const cache::Key& key) {
    is_whole = is_whole && entry.held.freshness != Freshness::kGone;
    if (!is_whole) return;
    const uint32_t last_second = now + (model.expiry == Expiry::kLastSecond ? 1 : 0);
    const auto left_until = [&](uint32_t end) { return end - std::min(end, last_second); };
    ttls_.push_back(entry.held.is_live() ? left_until(entry.pool->expiry_of(entry.held))
                                         : model.stale_ttl);
    if (const EntryNotes* notes = entry.pool->find_notes(key.hash()))
      zone_ttl_ = std::min(zone_ttl_, left_until(notes->zone_expiry));
  };
  if (model.storage != Storage::kRrsets) {
    read(cache.find_message(backing.key, now), backing.key);
    return is_whole;
  }
  const bool ends = cache.chains().for_each_link(
      backing.key, now,
      [&](const auto& link, const cache::Key& /*question*/) { read(link.entry, link.key); });
  return ends && is_whole;
}

}  // namespace dnscachesim::replay
