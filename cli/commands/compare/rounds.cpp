#include "cli/commands/compare/rounds.h"

#include <algorithm>
#include <utility>

#include "cli/system/progress.h"
#include "replay/studies/comparison/samples.h"

namespace dnscachesim::cli {
namespace {

// Every look is another chance of a false alarm, so there are few.
constexpr uint32_t kFirstLook = 10;

std::optional<Pairing> measure_once(const Build& base, const Build& latest, bool base_is_first) {
  std::optional<Json> first = (base_is_first ? base : latest).measure();
  std::optional<Json> second = first ? (base_is_first ? latest : base).measure() : std::nullopt;
  if (!first || !second) return std::nullopt;
  if (!base_is_first) std::swap(*first, *second);
  return pair_results(std::move(*first), base.path(), std::move(*second), latest.path());
}

void add_sample(double value, replay::Reading& reading) {
  reading.samples.push_back(value);
  reading.value = replay::Samples{reading.samples}.median();
}

// Each run gives one sample, however many repeats it had.
void add_round(const std::vector<Difference>& round, std::vector<Difference>& all) {
  for (Difference& sum : all) {
    const auto same = std::ranges::find(round, sum.path, &Difference::path);
    if (sum.accuracy == Accuracy::kExact || same == round.end()) continue;
    const std::optional<double> before = same->base.value;
    const std::optional<double> after = same->latest.value;
    if (!before || !after) continue;
    if (!std::exchange(sum.is_paired, true)) sum.base = sum.latest = {};
    add_sample(*before, sum.base);
    add_sample(*after, sum.latest);
  }
}

bool is_decided(const Gate& gate, const std::vector<Difference>& differences) {
  return std::ranges::none_of(differences, [&](const Difference& difference) {
    return gate.covers(difference) && difference.is_undecided_at(gate.limit);
  });
}

}  // namespace

std::optional<Pairing> measure_in_turn(const Build& base, const Build& latest,
                                       const std::vector<Gate>& gates, uint32_t most_rounds) {
  Progress progress("Measuring", "rounds");
  std::optional<Pairing> all;
  for (uint32_t rounds = 1, next_look = kFirstLook; rounds <= most_rounds; ++rounds) {
    const std::optional<Pairing> round = measure_once(base, latest, rounds % 2 == 1);
    if (!round) return std::nullopt;
    if (!all) all = round;
    add_round(round->differences, all->differences);
    all->rounds = rounds;
    progress.update(rounds);
    if (rounds != next_look) continue;
    const auto decided = [&](const Gate& gate) { return is_decided(gate, all->differences); };
    if (std::ranges::all_of(gates, decided)) break;
    next_look *= 2;
  }
  return all;
}

}  // namespace dnscachesim::cli
