#include "replay/studies/comparison/comparison.h"

#include <algorithm>
#include <cmath>

#include "replay/studies/comparison/mann_whitney.h"

namespace dnscachesim::replay {
namespace {

constexpr double kSignificance = 0.05;
// A change of exactly the limit passes, whichever way its arithmetic rounds.
constexpr double kRounding = 1e-9;
// The chance of a false alarm at one look, for a change of exactly the limit.
constexpr double kTail = 0.005;
// How far a machine is assumed to drift between two runs, beyond the noise that each has seen. A
// run with few samples has seen little of it.
constexpr double kDrift = 1.1;
constexpr double kDriftWithFewSamples = 1.3;
constexpr size_t kEnoughSamples = 3;

std::optional<Estimate> estimate_from_pairs(const Reading& base, const Reading& latest) {
  std::vector<double> logs;
  for (size_t i = 0; i < base.samples.size(); ++i) {
    logs.push_back(std::log(latest.samples[i] / base.samples[i]));
  }
  const std::optional<Estimate> ratio = signed_rank_estimate(logs, kTail);
  if (!ratio) return std::nullopt;
  return Estimate{std::expm1(ratio->low), std::expm1(ratio->middle), std::expm1(ratio->high)};
}

// The samples of one run share that moment's machine, so more of them prove no more.
Estimate estimate_from_runs(const Reading& base, const Reading& latest, double change) {
  const auto before = std::ranges::minmax(base.samples);
  const auto after = std::ranges::minmax(latest.samples);
  const bool has_enough = std::min(base.samples.size(), latest.samples.size()) >= kEnoughSamples;
  const double drift = has_enough ? kDrift : kDriftWithFewSamples;
  return {after.min / before.max / drift - 1, change, after.max / before.min * drift - 1};
}

bool has_ratios(const Reading& reading) {
  return reading.value && !reading.samples.empty() && std::ranges::min(reading.samples) > 0;
}

double plain_change(const Reading& base, const Reading& latest) {
  if (!base.value || !latest.value) return std::nan("");
  return *latest.value == *base.value ? 0 : (*latest.value - *base.value) / std::abs(*base.value);
}

// The same, signed so that more is worse.
Estimate worsening_of(const Estimate& change, Better better) {
  return better == Better::kHigher ? Estimate{-change.high, -change.middle, -change.low} : change;
}

bool is_past(double worsening, double limit) {
  return worsening > limit * (1 + kRounding);
}

}  // namespace

double Comparison::change() const {
  const std::optional<Estimate> interval = estimate();
  return interval ? interval->middle : plain_change(base, latest);
}

double Comparison::worsening() const {
  return better == Better::kHigher ? -change() : change();
}

std::optional<double> Comparison::p_value() const {
  if (accuracy == Accuracy::kExact || is_paired ||
      least_mann_whitney_p(base.samples.size(), latest.samples.size()) >= kSignificance) {
    return std::nullopt;
  }
  return mann_whitney_p(base.samples, latest.samples);
}

std::optional<Estimate> Comparison::estimate() const {
  if (accuracy == Accuracy::kExact || !has_ratios(base) || !has_ratios(latest)) return std::nullopt;
  if (is_paired) return estimate_from_pairs(base, latest);
  return estimate_from_runs(base, latest, plain_change(base, latest));
}

Judgement Comparison::verdict() const {
  if (!latest.value) return Judgement::kOnlyInBase;
  if (!base.value) return Judgement::kOnlyInNew;
  if (accuracy == Accuracy::kSampled) {
    const std::optional<Estimate> interval = estimate();
    if (!interval) return change() == 0 ? Judgement::kNoClearDifference : Judgement::kTooFewSamples;
    if (interval->low <= 0 && interval->high >= 0) return Judgement::kNoClearDifference;
  }
  if (change() == 0) return Judgement::kSame;
  if (better == Better::kNeither) return Judgement::kChanged;
  return worsening() > 0 ? Judgement::kWorse : Judgement::kBetter;
}

bool Comparison::is_worse_by_more_than(double limit) const {
  const std::optional<Estimate> interval = estimate();
  return is_past(interval ? worsening_of(*interval, better).low : worsening(), limit);
}

bool Comparison::is_undecided_at(double limit) const {
  const std::optional<Estimate> interval = estimate();
  return interval && !is_worse_by_more_than(limit) &&
         is_past(worsening_of(*interval, better).high, limit);
}

}  // namespace dnscachesim::replay
