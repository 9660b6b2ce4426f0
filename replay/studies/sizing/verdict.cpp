#include "replay/studies/sizing/verdict.h"

namespace dnscachesim::replay {
namespace {

using Ground = Verdict::Ground;
using Size = Verdict::Size;

// A change is worth making only beyond these.
constexpr double kHarmlessLoss = 0.005;  // of hit rate, under a goal that nobody set
constexpr double kHarmlessShortfall = 1.25;
constexpr double kHarmlessExcess = 2;   // over the size that a cache would shrink to
constexpr double kHarmlessLoad = 1.05;  // upstream, over that of an unlimited cache
constexpr uint64_t kHarmlessBytes = uint64_t{16} << 20;
// What a cache that is to shrink keeps, as a factor of its need, and the step to keep more.
constexpr double kRoomToGrow = 1.5;

uint64_t full_bytes(const Provision& provision) {
  return provision.full_bytes.value_or(UINT64_MAX);
}

// A cache is told to grow only to the low end of a projection, and to shrink only to the high end.
class Judge {
 public:
  Judge(Provisioner& provisioner, const SizingOptions& options, const VariantResult& swept,
        const Provisions& provisions)
      : provisioner_(provisioner),
        options_(options),
        swept_(swept),
        provisions_(provisions),
        ground_(swept.growth.by_horizon ? Ground::kProjected : Ground::kMeasured),
        has_target_(options.target && !swept.target_is_out_of_reach) {}

  std::optional<Verdict> of(const Provision& present) const {
    std::optional<Verdict> verdict = by_need(present);
    const std::optional<Provision>& largest = provisions_.largest;
    if (!verdict || !options_.process_bytes) return verdict;
    if (!largest)
      return advise(Size::kTooLarge, Ground::kProcessMemory, provisioner_.times(0).model);
    const uint64_t usable = usable_part_of(*options_.process_bytes);
    const bool advice_fits = full_bytes(verdict->advised) <= usable;
    if (full_bytes(present) > usable)
      return Verdict{Size::kTooLarge, Ground::kProcessMemory,
                     advice_fits ? verdict->advised : *largest};
    if (advice_fits) return verdict;
    if (largest->point.hit_rate() < present.point.hit_rate() + kHarmlessLoss)
      return Verdict{Size::kAboutRight, Ground::kProcessMemory, present};
    return Verdict{Size::kTooSmall, Ground::kProcessMemory, *largest};
  }

 private:
  std::optional<Verdict> by_need(const Provision& present) const {
    const Growth& growth = swept_.growth;
    const bool loses_hits =
        present.point.hit_rate() < swept_.goal - (has_target_ ? 0 : kHarmlessLoss);
    if (loses_hits && ground_ == Ground::kMeasured && provisions_.recommended)
      return grow(present, Ground::kMeasured, provisions_.recommended->model);
    const double low = growth.by_horizon ? growth.by_horizon->low : 1;
    if (loses_hits) return grow(present, Ground::kMeasured, provisioner_.times(low).model);
    if (growth.by_horizon && full_bytes(present) < bytes_at(low / kHarmlessShortfall))
      return grow(present, ground_, provisioner_.times(low).model);
    if (!growth.at_most) return Verdict{Size::kAboutRight, Ground::kUntested, present};
    return shrink(present, *growth.at_most * kRoomToGrow);
  }

  // Delegations give no hits, so a cache that reaches the goal may still ask upstream much more.
  std::optional<Verdict> shrink(const Provision& present, double factor) const {
    const uint64_t taken = present.full_bytes.value_or(provisioner_.peak_bytes(present.point));
    const double most_load = kHarmlessLoad * swept_.ceiling.outcome.queries_per_second();
    for (; bytes_at(factor * kHarmlessExcess) < taken && bytes_at(factor) + kHarmlessBytes < taken;
         factor *= kRoomToGrow) {
      std::optional<Verdict> verdict =
          advise(Size::kTooLarge, ground_, provisioner_.times(factor).model);
      if (!verdict || has_target_ ||
          verdict->advised.point.outcome.queries_per_second() <= most_load)
        return verdict;
      if (verdict->advised.point.outcome.evictions == 0) break;  // more room would change nothing
    }
    return Verdict{Size::kAboutRight, ground_, present};
  }

  uint64_t bytes_at(double factor) const { return provisioner_.times(factor).full_bytes; }

  // No pool shrinks for another to grow.
  std::optional<Verdict> grow(const Provision& present, Ground ground, const Model& needed) const {
    return advise(Size::kTooSmall, ground, provisioner_.with_no_less_than(present.model, needed));
  }

  std::optional<Verdict> advise(Size size, Ground ground, const Model& tier) const {
    std::optional<Provision> advised = provisioner_.run(tier);
    if (!advised) return std::nullopt;
    return Verdict{size, ground, std::move(*advised)};
  }

  Provisioner& provisioner_;
  const SizingOptions& options_;
  const VariantResult& swept_;
  const Provisions& provisions_;
  Ground ground_;
  bool has_target_;
};

}  // namespace

Provisions provide(Provisioner& provisioner, const SizingOptions& options,
                   const VariantResult& swept, std::optional<Provision> today) {
  Provisions provisions{.recommended = provisioner.least_reaching(swept.goal),
                        .today = std::move(today)};
  if (options.process_bytes)
    provisions.largest = provisioner.largest_within(*options.process_bytes);
  provisions.is_held_back = provisions.recommended && provisions.largest &&
                            full_bytes(*provisions.recommended) > full_bytes(*provisions.largest);
  if (provisions.is_held_back) provisions.recommended = provisions.largest;
  if (const auto& range = swept.growth.by_horizon)
    provisions.by_horizon = {provisioner.times(range->low), provisioner.times(range->high)};
  if (!provisions.today) return provisions;
  provisions.present = provisioner.run(provisioner.with_sizes_of(provisions.today->model));
  if (provisions.present)
    provisions.verdict = Judge(provisioner, options, swept, provisions).of(*provisions.present);
  return provisions;
}

}  // namespace dnscachesim::replay
