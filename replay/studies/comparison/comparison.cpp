#include "replay/studies/comparison/comparison.h"

#include <cmath>

#include "replay/studies/comparison/mann_whitney.h"

namespace dnscachesim::replay {
namespace {

constexpr double kSignificance = 0.05;
// A change of exactly the limit passes, whichever way its arithmetic rounds.
constexpr double kRounding = 1e-9;

}  // namespace

double Comparison::change() const {
  if (!base.value || !latest.value) return std::nan("");
  return *latest.value == *base.value ? 0 : (*latest.value - *base.value) / std::abs(*base.value);
}

double Comparison::worsening() const {
  return better == Better::kHigher ? -change() : change();
}

std::optional<double> Comparison::p_value() const {
  if (accuracy == Accuracy::kExact ||
      least_mann_whitney_p(base.samples.size(), latest.samples.size()) >= kSignificance) {
    return std::nullopt;
  }
  return mann_whitney_p(base.samples, latest.samples);
}

Verdict Comparison::verdict() const {
  if (!latest.value) return Verdict::kOnlyInBase;
  if (!base.value) return Verdict::kOnlyInNew;
  if (accuracy == Accuracy::kSampled) {
    const std::optional<double> p = p_value();
    if (change() == 0 || (p && *p >= kSignificance)) return Verdict::kNoClearDifference;
    if (!p) return Verdict::kTooFewSamples;
  }
  if (change() == 0) return Verdict::kSame;
  if (better == Better::kNeither) return Verdict::kChanged;
  return worsening() > 0 ? Verdict::kWorse : Verdict::kBetter;
}

bool Comparison::is_worse_by_more_than(double limit) const {
  return (verdict() == Verdict::kWorse || verdict() == Verdict::kTooFewSamples) &&
         worsening() > limit * (1 + kRounding);
}

}  // namespace dnscachesim::replay
