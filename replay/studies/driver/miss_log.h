#pragma once

#include "replay/resolver/model/observer.h"
#include "replay/trace/history/miss_causes.h"

namespace dnscachesim::replay {

/// Tells `MissCauses` what a simulation has stored, and what it has missed after its warm-up.
class MissLog final : public Observer {
 public:
  MissLog(MissCauses& causes, uint32_t warmup) : causes_(causes), warmup_(warmup) {}

  void missed(const Query& query, const Miss& miss) override {
    if (query.asked.second < warmup_) return;
    reach(query.asked.second);
    add(Kind::kMissed, miss.node, miss.key, miss.second, miss.expired_early, miss.is_uncacheable);
  }
  void offered(uint32_t node, const Offer& offer) override {
    reach(offer.now);
    if (!offer.is_assumed) add(Kind::kStored, node, offer.key, offer.servable_until);
  }
  void declined(uint32_t node, cache::KeyHash key, uint32_t now, bool keeps_entry) override {
    reach(now);
    add(keeps_entry ? Kind::kNotStoredYet : Kind::kNotStored, node, key, now);
  }
  void cut_short(uint32_t node, cache::KeyHash key, uint32_t now) override {
    reach(now);
    add(Kind::kStored, node, key, now);
  }

  /// Hands over what it has heard so far.
  void post() { causes_.post(events_); }
  /// Uses the history.
  MissCounts counts() {
    post();
    return causes_.counts();
  }

 private:
  using Kind = CacheEvent::Kind;

  void reach(uint32_t now) {
    if (KeyHistory::is_due_to_age(aged_at_, now)) add(Kind::kAged, 0, 0, aged_at_ = now);
  }

  [[gnu::flatten]] void add(Kind kind, uint32_t node, cache::KeyHash key, uint32_t second,
                            bool expired_early = false, bool is_uncacheable = false) {
    // Filled in where it lies: copying one that was just written field by field stalls.
    CacheEvent& event = events_.emplace_back();
    event.key = hash_at_node(key, node);
    event.second = second;
    event.kind = kind;
    event.expired_early = expired_early;
    event.is_uncacheable = is_uncacheable;
  }

  MissCauses& causes_;
  uint32_t warmup_;
  uint32_t aged_at_ = 0;
  std::vector<CacheEvent> events_;
};

}  // namespace dnscachesim::replay
