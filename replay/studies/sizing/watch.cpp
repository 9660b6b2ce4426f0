#include "replay/studies/sizing/watch.h"

#include "replay/studies/driver/cautions.h"
#include "replay/studies/driver/driver.h"
#include "replay/studies/driver/watch_cautions.h"

namespace dnscachesim::replay {
namespace {

class SizeWatch {
 public:
  explicit SizeWatch(const SizingOptions& options)
      : options_(options), driver_(options.history_limit) {
    for (const Variant& variant : options.variants) {
      std::vector<uint64_t> limits = variant.limits;
      std::ranges::sort(limits);
      std::vector<Curve>& curves = blank_.emplace_back(VariantResult{variant.label}).curves;
      for (const std::string& policy : variant.policies) {
        Curve& curve = curves.emplace_back(Curve{policy});
        for (const uint64_t limit : limits) {
          const CacheSpec spec{.layout = variant.layout,
                               .policy = cache::policy_named(policy).make,
                               .capacity = {variant.unit, limit},
                               .keeps_sizes_only = true};
          curve.points.push_back({spec.capacity});
          runs_.push_back(&driver_.simulate(variant.model, spec));
        }
      }
    }
  }

  SizingResult run(const std::function<void(const SizingResult&)>& report) {
    TrafficOptions traffic = options_.traffic;
    traffic.interim.report = [&](const TrafficSummary& so_far) {
      report(result_of(so_far, &Run::so_far));
    };
    return result_of(driver_.read(traffic, options_.reading_progress), &Run::finish);
  }

 private:
  SizingResult result_of(const TrafficSummary& traffic, SumUp sum_up) const {
    SizingResult result{traffic, runs_.front()->lifetimes().bands(), blank_};
    auto run = runs_.begin();
    for (VariantResult& variant : result.variants) {
      for (Curve& curve : variant.curves) {
        for (SizePoint& point : curve.points) point.outcome = std::invoke(sum_up, *run++);
      }
    }
    result.warnings = warnings(traffic, result.variants.front().curves.front().points.back());
    return result;
  }

  std::vector<Warning> warnings(const TrafficSummary& traffic, const SizePoint& largest) const {
    std::vector<Warning> warnings = watch_warnings(traffic, largest.outcome);
    if (largest.outcome.stats.all.lookups == 0) return warnings;
    const Model& model = options_.variants.front().model;
    warn_if_short(traffic, model, runs_.front()->lifetimes(), warnings);
    warn_if_coarse(traffic, model, warnings);
    warn_if_undisrupted(traffic, model, warnings);
    warn_if_forgetful(driver_.history().forgotten(), warnings);
    if (options_.swept_tier(largest).evictions == 0) {
      warnings.push_back({"cache_still_filling",
                          "the largest cache has not filled, so the traffic has yet to test it and "
                          "the curve is flat too early; watch for longer"});
    }
    return warnings;
  }

  const SizingOptions& options_;
  Driver driver_;
  std::vector<VariantResult> blank_;  // whose points have no outcomes
  std::vector<Run*> runs_;            // of each of those points, in order
};

}  // namespace

SizingResult watch_sizes(const SizingOptions& options,
                         const std::function<void(const SizingResult&)>& report) {
  return SizeWatch(options).run(report);
}

}  // namespace dnscachesim::replay
