#include "replay/studies/replay/disruption.h"

namespace dnscachesim::replay {
namespace {

using Counts = DisruptionEffect::Counts;
using Seconds = std::span<const Second>;

constexpr uint64_t kMostIntervals = 120;
constexpr uint64_t kLeastMargin = 30;  // seconds that the timeline shows before and after

// `until` is exclusive.
Seconds between(Seconds all, uint64_t from, uint64_t until) {
  return {std::ranges::lower_bound(all, from, {}, &Second::second),
          std::ranges::lower_bound(all, std::max(from, until), {}, &Second::second)};
}

uint32_t peak_upstream_in(Seconds seconds) {
  uint32_t peak = 0;
  for (const Second& second : seconds) peak = std::max(peak, second.upstream_queries);
  return peak;
}

// Hits that come later in a stretch do not make up for those that were lost before.
std::optional<uint32_t> recovered_at(Seconds disrupted, Seconds calm) {
  for (auto first = disrupted.begin(); first != disrupted.end(); ++first) {
    uint64_t lookups = 0;
    int64_t behind = 0;
    int64_t most_behind = 0;
    for (auto at = first; lookups < DisruptionEffect::kLookupsToJudge; ++at) {
      if (at == disrupted.end()) return std::nullopt;
      lookups += at->lookups;
      const uint64_t calm_hits = sum_of(between(calm, at->second, at->second + 1ULL)).count.hits;
      behind += static_cast<int64_t>(calm_hits) - at->answered_from_cache;
      most_behind = std::max(most_behind, behind);
    }
    if (100 * static_cast<uint64_t>(most_behind) <= lookups) return first->second;
  }
  return std::nullopt;
}

}  // namespace

Counts sum_of(Seconds seconds) {
  Counts sum;
  for (const Second& second : seconds) {
    sum.count += {second.lookups, second.answered_from_cache};
    sum.failed += second.failed;
    sum.upstream_queries += second.upstream_queries;
  }
  return sum;
}

DisruptionEffect effect_of(const Disruptions& disruptions, const Outcome& disrupted,
                           const Outcome& calm) {
  Micros from = disruptions.restart.value_or(Micros::max());
  Micros until = disruptions.restart.value_or(Micros());
  if (const auto& outage = disruptions.outage) {
    from = std::min(from, outage->start);
    until = std::max(until, outage->start + outage->length);
  }
  const uint64_t input_end = disrupted.timeline.back().second;
  const auto second_of = [&](Micros time) {
    return std::min<uint64_t>(input_end, (disrupted.first_lookup + time) / std::chrono::seconds(1));
  };
  const uint64_t start = second_of(from);
  const uint64_t end = second_of(until + std::chrono::seconds(1) - Micros(1));
  const Seconds ours = between(disrupted.seconds, start, input_end);
  const Seconds theirs = between(calm.seconds, start, input_end);
  DisruptionEffect effect{.disrupted = sum_of(disrupted.seconds),
                          .calm = sum_of(calm.seconds),
                          .peak_upstream_queries = peak_upstream_in(ours),
                          .calm_peak_upstream_queries = peak_upstream_in(theirs)};
  effect.cached_failures = disrupted.timeline.back().count.hits - effect.disrupted.count.hits;
  const std::optional<uint32_t> recovered = recovered_at(between(ours, end, input_end), theirs);
  if (recovered) effect.recovery_seconds = *recovered - end;

  const uint64_t settled = recovered.value_or(input_end);
  const uint64_t margin = std::max(kLeastMargin, (settled - start) / 3);
  const uint64_t first = start - std::min(start, margin);
  const uint64_t last = std::min(input_end, settled + margin);
  const uint64_t step = (last - first) / kMostIntervals + 1;
  for (uint64_t at = first; at < last; at += step) {
    const uint64_t next = std::min(at + step, last);
    effect.timeline.push_back({static_cast<uint32_t>(at), static_cast<uint32_t>(next - at),
                               sum_of(between(disrupted.seconds, at, next)),
                               sum_of(between(calm.seconds, at, next))});
  }
  return effect;
}

}  // namespace dnscachesim::replay
