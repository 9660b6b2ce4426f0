#include "replay/studies/sizing/growth.h"

#include <cmath>

namespace dnscachesim::replay {
namespace {

using Need = Growth::Need;

// Between runs that are further apart, a need would be a guess.
constexpr double kWidestStep = 4;
// The search for a size is no finer.
constexpr double kSettledGrowth = 1.1;
// A cold start weighs on the hit rate until so many lifetimes have passed.
constexpr double kLivesToSettle = 4;

// Of the lookups up to a moment, after the warm-up of the terms: the run's own, or none.
struct SoFar {
  SoFar(const Outcome& outcome, size_t moment, const GrowthTerms& terms) {
    const HitCount& then = outcome.timeline[moment].count;
    const HitCount& end = outcome.timeline.back().count;
    const HitCount& counted = terms.warmup > 0 ? outcome.stats.all : end;
    lookups =
        static_cast<double>(then.lookups + counted.lookups) - static_cast<double>(end.lookups);
    hits = static_cast<double>(then.hits + counted.hits) - static_cast<double>(end.hits);
  }

  double lookups = 0;
  double hits = 0;
};

// `roomy` is a size that had evicted nothing by then.
std::optional<double> need_at(size_t moment, double roomy, const SizePoint& ceiling,
                              const std::map<uint64_t, SizePoint>& points,
                              const GrowthTerms& terms) {
  const SoFar best(ceiling.outcome, moment, terms);
  const double may_lose =
      terms.target ? best.hits - *terms.target * best.lookups : terms.allowance * best.lookups;
  if (best.lookups <= 0 || may_lose < 1) return std::nullopt;

  struct Tried {
    double size;
    double lost_hits;
  };
  Tried too_small{0, 0};
  Tried enough{roomy, 0};
  for (const auto& [limit, point] : points) {
    const Tried tried{static_cast<double>(limit),
                      best.hits - SoFar(point.outcome, moment, terms).hits};
    if (tried.lost_hits <= may_lose) {
      if (tried.size < roomy || too_small.size >= roomy) enough = tried;
      break;
    }
    too_small = tried;
  }
  const double step = enough.size / too_small.size;
  if (too_small.size == 0 || step <= 1 || step > kWidestStep) return std::nullopt;
  // Losses fade as the size's logarithm grows, about as a parabola nears its foot.
  const auto root = [](double hits) { return std::sqrt(std::max(0.0, hits)); };
  return too_small.size * std::pow(step, (root(too_small.lost_hits) - root(may_lose)) /
                                             (root(too_small.lost_hits) - root(enough.lost_hits)));
}

std::vector<Need> needs_of(const SizePoint& ceiling, const std::map<uint64_t, SizePoint>& points,
                           const GrowthTerms& terms) {
  const std::vector<Moment>& timeline = ceiling.outcome.timeline;
  const uint64_t most_entries = std::ranges::max(timeline, {}, &Moment::entries).entries;
  const auto peak = static_cast<double>(ceiling.outcome.tiers.back().peak_used);
  std::vector<Need> needs;
  uint64_t entries = 0;
  for (size_t moment = 1; moment < timeline.size(); ++moment) {
    entries = std::max(entries, timeline[moment].entries);
    const double roomy = peak * share_of(entries, most_entries);
    if (const std::optional<double> size = need_at(moment, roomy, ceiling, points, terms))
      needs.push_back({timeline[moment].second, *size});
  }
  return needs;
}

// The power of time by which the need grew, from the nearest to `share` of the input until its end.
double exponent_since(double share, std::span<const Need> needs) {
  const Need& end = needs.back();
  const Need& start = *std::ranges::min_element(needs.first(needs.size() - 1), {}, [&](Need need) {
    return std::abs(need.second - share * end.second);
  });
  return std::log(end.size / start.size) / std::log(share_of(end.second, start.second));
}

// Names may run out, so the least is one more doubling of time that adds what the last one did.
// Growth comes in bursts, as answers of each TTL start to return, so the most is a power halfway
// from the one shown to proportional. Both end when answers no longer outlive the traffic.
Growth::Factors project(double exponent, double span, const GrowthTerms& terms) {
  const auto doublings = [&](double until) {
    return std::max(0.0, std::log2(std::min<double>(until, terms.horizon) / span));
  };
  return {1 + (1 - std::exp2(-exponent)) * std::min(1.0, doublings(terms.longest_life)),
          std::exp2((1 + exponent) / 2 *
                    doublings(std::max(2 * span, kLivesToSettle * terms.longest_life)))};
}

// Needs just after a warm-up rest on few lookups.
bool shows_second_half(std::span<const Need> needs, uint32_t span, const GrowthTerms& terms) {
  return needs.size() >= 2 && needs.back().second == span && needs.front().second <= 0.6 * span &&
         terms.warmup <= 0.25 * span;
}

void judge(std::span<const Need> needs, const SizePoint& ceiling, const GrowthTerms& terms,
           Growth& growth) {
  const uint32_t span = needs.back().second;
  const double exponent = exponent_since(0.5, needs);
  growth.in_second_half = std::exp2(exponent);
  if (span < kLivesToSettle * terms.longest_life) {
    growth.is_settled = growth.in_second_half < kSettledGrowth;
  } else {
    // Only the traffic itself can grow now. That must last to the end, and be more than chance.
    const auto lookups = static_cast<double>(ceiling.outcome.stats.all.lookups);
    growth.is_settled = std::exp2(std::min(exponent, exponent_since(0.75, needs))) <
                        kSettledGrowth + 3 / std::sqrt(terms.allowance * terms.sample * lookups);
  }
  if (growth.is_settled) {
    growth.at_most = 1;
  } else if (span < terms.horizon) {
    growth.by_horizon = project(std::min(1.0, exponent), span, terms);
    growth.at_most = growth.by_horizon->high;
  } else {
    growth.at_most = 2;  // in proportion to time, for as long again
  }
}

}  // namespace

Growth growth_of(const SizePoint& ceiling, const std::map<uint64_t, SizePoint>& points,
                 const GrowthTerms& terms) {
  Growth growth{needs_of(ceiling, points, terms)};
  const uint32_t span = ceiling.outcome.timeline.back().second;
  if (shows_second_half(growth.needs, span, terms)) {
    judge(growth.needs, ceiling, terms, growth);
    return growth;
  }
  // A long warm-up, or a target that only the end reaches, hides the first half.
  GrowthTerms plain = terms;
  plain.target.reset();
  plain.warmup = 0;
  const std::vector<Need> needs = needs_of(ceiling, points, plain);
  if (shows_second_half(needs, span, plain)) judge(needs, ceiling, plain, growth);
  if (terms.target && !growth.is_settled) {  // its need does not follow the other
    growth.by_horizon.reset();
    growth.at_most.reset();
  }
  return growth;
}

}  // namespace dnscachesim::replay
