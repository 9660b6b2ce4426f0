// Hit rate against capacity for each policy and setting, from one pass over the input.
#pragma once

#include "replay/resolver/profiles/profile.h"
#include "replay/studies/sizing/growth.h"
#include "replay/studies/sizing/provision.h"
#include "replay/trace/traffic.h"

namespace dnscachesim::replay {

/// How far under the ceiling the goal lies, if the user sets none.
constexpr double kOnePoint = 0.01;

/// One run.
struct Trial {
  Model model;
  std::string_view policy;
  cache::Capacity size;
  bool may_be_cut = false;  ///< if it is stopped, it gives what it has by then
};

/// One set of rules, and the caches to try under it. All but `model` is of the tier that is swept.
struct Variant {
  std::string label;  ///< empty if it is the only one
  Model model;
  const Profile* profile = nullptr;  ///< null for the generic model
  const cache::LayoutInfo* layout = &cache::layout_named("packed");
  std::vector<std::string> policies{"lru"};
  cache::Capacity::Unit unit = cache::Capacity::Unit::kEntries;
  std::vector<uint64_t> limits;  ///< of each node; empty: chosen from the traffic

  Trial trial_at(size_t policy, uint64_t limit) const {
    return {model, policies[policy], {unit, limit}};
  }
  Trial ceiling_trial() const {
    const std::string_view first = policies.front();
    return {model, first == kBelady ? "lru" : first, {unit}, true};
  }
};

struct SizingOptions {
  TrafficOptions traffic;
  std::vector<Variant> variants{{}};  ///< advice is for the first
  std::optional<double> target;       ///< a hit rate; empty: within one point of the ceiling
  double sample = 1;                  ///< share of the keys
  bool may_draft = false;             ///< see `Draft`; only if `sample` is 1
  uint32_t horizon =
      kDefaultHorizon;  ///< seconds of traffic for which a need that grows is projected
  unsigned jobs = 1;
  uint64_t history_limit = History::kDefaultLimit;
  ProgressListener reading_progress;
  ProgressListener sweep_progress;  ///< counts runs; called from any thread, one at a time
  /// The policies and limits are the front's, and the goal is its own hit rate. The models must fix
  /// the size and policy of the other tier.
  bool sweeps_front = false;
  /// These two need a swept resolver with a size model, and its own policy.
  std::optional<uint64_t> process_bytes;  ///< a limit on the memory of each node's process
  std::optional<Model> today;             ///< the configuration to judge
  /// A policy to try once, in much less memory than the recommendation takes; empty for none.
  std::string rival_policy;

  const TierOutcome& swept_tier(const SizePoint& point) const {
    return sweeps_front ? point.outcome.tiers.front() : point.outcome.tiers.back();
  }
  double hit_rate_of(const SizePoint& point) const {
    return sweeps_front ? swept_tier(point).count.rate() : point.hit_rate();
  }
  double goal_under(const SizePoint& ceiling) const {
    const double most = hit_rate_of(ceiling);
    return target && *target <= most ? *target : std::max(0.0, most - kOnePoint);
  }
};

struct Curve {
  std::string policy;
  std::vector<SizePoint> points;  ///< by rising capacity
  /// The smallest cache that reaches the goal, to within a tenth.
  std::optional<SizePoint> recommended;
};

/// The same memory, added to either tier.
struct TierTrial {
  uint64_t extra_bytes =
      0;  ///< over all nodes: resident if a tier has a size model, else allocated
  SizePoint before;
  SizePoint with_larger_front;
  SizePoint with_larger_back;

  /// `front` or `back`: the one whose growth gives clients more hits. `neither` if that is less
  /// than a tenth of a point.
  std::string_view deserving_tier() const {
    const double front = with_larger_front.hit_rate();
    const double back = with_larger_back.hit_rate();
    if (std::max(front, back) < before.hit_rate() + 0.001) return "neither";
    return front >= back ? "front" : "back";  // a hit in front also spares the back
  }
};

struct VariantResult {
  std::string label;
  SizePoint ceiling;  ///< an unlimited cache
  double goal = 0;    ///< the target if it is in reach, else one point under the ceiling
  bool target_is_out_of_reach = false;
  /// If so, the growth and the curve's points that have an `error` come from this share of the
  /// keys.
  std::optional<double> drafted_on;
  std::vector<Curve> curves;
  /// With the resolver's own policy: each pool that has a setting of its own as small as may be.
  std::optional<SizePoint> split;
  Growth growth;          ///< of the recommendation; empty for a front
  Provisions provisions;  ///< of a real resolver, with its own policy
  std::optional<TierTrial> tier_trial;
  /// The rival policy's run, if it reached the goal.
  std::optional<SizePoint> rival;

  /// The curve whose recommendation takes the least memory, if any has one. Since nobody can run
  /// `belady`, it is chosen only when it is alone.
  const Curve* best_curve(const SizingOptions& options) const;
  /// That one, unless the swept resolver's own policy was run: it cannot be told to use another.
  const Curve* advised_curve(const SizingOptions& options, const Profile* profile) const;
};

struct SizingResult {
  TrafficSummary traffic;
  std::vector<LifetimeHistogram::Band> lifetimes;
  std::vector<VariantResult> variants;
  std::vector<Warning> warnings;  ///< beyond those of the traffic
};

/// After `traffic.stop`, the runs that have finished are returned, and the ceiling may be that of
/// the first lookups alone. But it merely ends a live input, which is then swept in full.
SizingResult size_cache(const SizingOptions& options);

}  // namespace dnscachesim::replay
