#include "replay/trace/history/ttl_recovery.h"

namespace dnscachesim::replay {

[[gnu::flatten]] void TtlRecovery::recover(std::span<Lookup> demands, RrsetLists& outlines) {
  const std::span<RrsetList> drawn = outlines.draw(demands, reader_);
  for (const Rrset& rrset : outlines.rrsets()) history_.preload(rrset.hash);
  size_t next = 0;
  for (Lookup& demand : demands) {
    if (!demand.has_outline) {
      const uint32_t seen_ttl = demand.event.message.sole_rrset_ttl().value_or(0);
      demand.zone_lifetime =
          std::min(recover(demand, demand.question.hash(), seen_ttl), kLongestTtl);
      continue;
    }
    recover_outline(demand, drawn[next++]);
  }
  miss_causes_.catch_up();
}

uint32_t TtlRecovery::recover(Lookup& demand, cache::KeyHash rrset, uint32_t seen_ttl) {
  if (demand.ttl_is_assumed) return seen_ttl;
  KeyHistory& past = history_[rrset];
  const uint32_t before = past.zone_ttl();
  const uint32_t ttl = past.recover_ttl(demand.second, seen_ttl);
  demand.ttl_was_lowered |= ttl < before;
  demand.looks_new |= before == 0;
  return ttl;
}

void TtlRecovery::recover_outline(Lookup& demand, RrsetList& outline) {
  demand.zone_lifetime = kLongestTtl;
  for (Rrset& rrset : outline.rrsets) {
    rrset.ttl = recover(demand, rrset.hash, rrset.ttl);
    demand.zone_lifetime = std::min(demand.zone_lifetime, rrset.ttl);
    if (outline.kind != cache::AnswerKind::kNegative) continue;
    if (rrset.section == wire::Section::kAnswer) {
      outline.alias_ttl = std::min(outline.alias_ttl.value_or(rrset.ttl), rrset.ttl);
    } else {
      outline.denial_ttl = std::min({outline.denial_ttl, rrset.ttl, rrset.most_ttl});
    }
  }
}

}  // namespace dnscachesim::replay
