// Every capacity and policy of one variant, over its recording.
#pragma once

#include "replay/studies/sizing/draft.h"
#include "replay/studies/sizing/sharing.h"

namespace dnscachesim::replay {

class Sweep {
 public:
  /// All outlive it. `stop` may be null.
  Sweep(const SizingOptions& options, const Variant& variant, const Recording& recording,
        const std::atomic<bool>* stop);

  VariantResult run(const TrafficSummary& traffic);
  /// Goes on from the recommendation: its growth, the rival policy, how memory is shared out among
  /// pools and tiers, and what to configure. `todays_rules` is for `SizingOptions::today`.
  void advise(VariantResult& result, const Recording& todays_rules);

 private:
  void run_ceiling_beside_draft();
  void close_in_from_draft(double goal);
  std::optional<uint64_t> search(size_t policy, double goal);
  void run_every_policy(std::vector<uint64_t> limits, bool with_ceiling);
  Growth trace_growth(size_t policy, uint64_t recommended, bool has_target);
  std::optional<SizePoint> try_rival(const SizePoint& recommended, double goal);

  const SizingOptions& options_;
  const Variant& variant_;
  const Recording& recording_;
  const std::atomic<bool>* stop_;
  Trials trials_;
  SizePoint ceiling_;
  std::optional<Draft> draft_;
  std::vector<Trials::PointsByLimit> points_;  // by policy
};

}  // namespace dnscachesim::replay
