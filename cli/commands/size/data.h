// The JSON of `size`.
#pragma once

#include "cli/commands/size/plan.h"

namespace dnscachesim::cli {

/// Writes the figures of one variant's runs.
class PointData {
 public:
  PointData(const Plan& plan, size_t variant)
      : options_(plan.options), variant_(options_.variants[variant]), flags_(plan.flags[variant]) {}

  Json operator()(const replay::SizePoint& point) const;

 private:
  const replay::SizingOptions& options_;
  const replay::Variant& variant_;
  const ModelFlags& flags_;
};

/// It needs no ceiling, and so serves a watch too.
void put_curves_data(Report& report, const Plan& plan, const replay::SizingResult& result);
void put_ceilings_data(Report& report, const Plan& plan, const replay::SizingResult& result);
/// Of the first variant: the recommendation, and all that goes on from it.
void put_advice_data(Report& report, const Plan& plan, const replay::VariantResult& swept);

}  // namespace dnscachesim::cli
