#include "replay/studies/driver/watch_cautions.h"

#include <fmt/format.h>

namespace dnscachesim::replay {
namespace {

// Shared RRsets leave with the messages that used them. They pile up only if no message ever has to
// leave, as when a few chains pass through ever new aliases.
constexpr uint64_t kMostRrsetsPerMessage = 20;
constexpr uint64_t kHarmlessRrsets = 100'000;

bool grows_freely(const PoolOutcome& pool, const TierOutcome& tier) {
  if (!pool.capacity.is_unlimited()) return false;
  return pool.kind != PoolKind::kRrsets ||
         pool.entries > kHarmlessRrsets + kMostRrsetsPerMessage * tier.entries;
}

const char* flags_that_limit(const PoolOutcome& pool, bool is_in_front) {
  if (pool.kind == PoolKind::kRrsets) return is_in_front ? "--front-set" : "--set";
  return is_in_front ? "--front-capacity or --front-memory" : "--capacity or --memory";
}

std::optional<Warning> unbounded_memory(const Outcome& outcome) {
  for (const TierOutcome& tier : outcome.tiers) {
    for (const PoolOutcome& pool : tier.pools) {
      if (!grows_freely(pool, tier)) continue;
      return Warning{
          "unbounded_memory",
          fmt::format("the pool '{}' has no limit, so memory can grow for as long as "
                      "the watch lasts; give it one with {}",
                      pool.room.name, flags_that_limit(pool, &tier != &outcome.tiers.back()))};
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Warning> watch_warnings(const TrafficSummary& traffic, const Outcome& outcome) {
  std::vector<Warning> warnings;
  if (traffic.lookups == 0) {
    warnings.push_back({"no_lookups", traffic.why_empty});
  } else if (outcome.stats.all.lookups == 0) {
    warnings.push_back({"no_lookups",
                        "lookups have come, but none counts yet: they lie within --warmup, or wait "
                        "a few seconds to be put in order"});
  }
  if (const std::optional<Warning> warning = unbounded_memory(outcome))
    warnings.push_back(*warning);
  return warnings;
}

}  // namespace dnscachesim::replay
