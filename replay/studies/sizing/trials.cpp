#include "replay/studies/sizing/trials.h"

#include "replay/studies/driver/parallel.h"

namespace dnscachesim::replay {

std::vector<std::optional<SizePoint>> Trials::run(const std::vector<Trial>& trials) {
  std::vector<std::optional<SizePoint>> points(trials.size());
  std::mutex mutex;
  size_t done = 0;
  parallel_for(trials.size(), options_.jobs, [&](size_t i) {
    const Trial& trial = trials[i];
    points[i] = recording_.run(trial.model, trial.policy, trial.size, {stop_, trial.may_be_cut});
    const std::scoped_lock lock(mutex);
    if (options_.sweep_progress)
      options_.sweep_progress(++runs_done_, share_of(++done, trials.size()));
  });
  return points;
}

void Trials::add(const std::vector<uint64_t>& limits, PointsByLimit& points,
                 const TrialAt& trial_at) {
  std::vector<Trial> trials;
  std::ranges::transform(limits, std::back_inserter(trials), trial_at);
  auto limit = limits.begin();
  for (std::optional<SizePoint>& point : run(trials)) {
    if (point) points[*limit] = std::move(*point);
    ++limit;
  }
}

std::optional<uint64_t> Trials::search(double goal, uint64_t peak, PointsByLimit& points,
                                       const TrialAt& trial_at, uint64_t parts) {
  CapacitySearch search(goal, peak, parts);
  for (;;) {
    for (const auto& [limit, point] : points) search.record(limit, options_.hit_rate_of(point));
    const std::vector<uint64_t> limits = search.next_limits();
    if (limits.empty()) return search.best();
    if (stop_ != nullptr && *stop_) return std::nullopt;
    add(limits, points, trial_at);
  }
}

}  // namespace dnscachesim::replay
