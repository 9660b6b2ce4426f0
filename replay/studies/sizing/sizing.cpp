#include "replay/studies/sizing/sizing.h"

#include <condition_variable>
#include <deque>
#include <thread>

#include "replay/studies/driver/cautions.h"
#include "replay/studies/driver/driver.h"
#include "replay/studies/sizing/sizing_cautions.h"
#include "replay/studies/sizing/sweep.h"

namespace dnscachesim::replay {
namespace {

constexpr uint64_t kMostMemoryOfLogs = uint64_t{1} << 30;

// One for each variant, and then one for today's rules if they are not the first variant's.
std::deque<Recording> recordings_for(const SizingOptions& options) {
  std::vector<Variant> variants = options.variants;
  if (options.today && !differing_rules(*options.today, variants.front().model).empty())
    variants.push_back({.model = *options.today, .layout = variants.front().layout});
  std::deque<Recording> recordings;
  for (const Variant& variant : variants) {
    const bool sweeps_lru_by_entries = variant.unit == cache::Capacity::Unit::kEntries &&
                                       std::ranges::count(variant.policies, "lru") > 0;
    recordings.emplace_back(
        variant.model, *variant.layout, options.sample, options.history_limit / variants.size(),
        sweeps_lru_by_entries,
        std::min(BlockLog::kDefaultMemory, kMostMemoryOfLogs / variants.size()));
  }
  return recordings;
}

// A flag that is raised a little later, in which time a short input is swept in full.
class Grace {
 public:
  const std::atomic<bool>& is_over() const { return is_over_; }

 private:
  static constexpr std::chrono::seconds kLength{2};

  void wait(const std::stop_token& is_cancelled) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, is_cancelled, kLength, [] { return false; });
    is_over_ = true;
  }

  std::atomic<bool> is_over_ = false;
  std::jthread timer_{[this](const std::stop_token& is_cancelled) { wait(is_cancelled); }};
};

// Returns how many keys the history had no room for.
uint64_t record(const SizingOptions& options, std::deque<Recording>& recordings,
                TrafficSummary& traffic) {
  Driver driver(options.history_limit);
  if (options.sample < 1) driver.leave_ttls_as_seen();
  for (Recording& recording : recordings) recording.listen_to(driver);
  traffic = driver.read(options.traffic, options.reading_progress);
  for (Recording& recording : recordings) recording.close();
  return driver.history().forgotten() + recordings.front().forgotten();
}

}  // namespace

const Curve* VariantResult::best_curve(const SizingOptions& options) const {
  const Curve* best = nullptr;
  uint64_t least_bytes = ~uint64_t{0};
  for (const Curve& curve : curves) {
    if (!curve.recommended || (curve.policy == kBelady && curves.size() > 1)) continue;
    const uint64_t bytes = options.swept_tier(*curve.recommended).peak_allocated_bytes();
    if (bytes >= least_bytes) continue;
    least_bytes = bytes;
    best = &curve;
  }
  return best;
}

const Curve* VariantResult::advised_curve(const SizingOptions& options,
                                          const Profile* profile) const {
  const auto own = profile != nullptr ? std::ranges::find(curves, profile->policy, &Curve::policy)
                                      : curves.end();
  return own != curves.end() ? &*own : best_curve(options);
}

SizingResult size_cache(const SizingOptions& options) {
  std::deque<Recording> recordings = recordings_for(options);
  SizingResult result;
  const uint64_t forgotten = record(options, recordings, result.traffic);

  result.lifetimes = recordings.front().lifetimes().bands();

  const std::atomic<bool>* stop = options.traffic.stop;
  std::optional<Grace> grace;
  if (result.traffic.partial)
    stop = options.traffic.is_live() ? nullptr : &grace.emplace().is_over();
  const Recording& todays_rules =
      recordings.size() > options.variants.size() ? recordings.back() : recordings.front();
  for (size_t i = 0; i < options.variants.size(); ++i) {
    Sweep sweep(options, options.variants[i], recordings[i], stop);
    result.variants.push_back(sweep.run(result.traffic));
    if (i == 0) sweep.advise(result.variants.back(), todays_rules);
    if (stop != nullptr && *stop) break;
  }
  result.warnings = sizing_warnings(options, result, recordings.front());
  warn_if_forgetful(forgotten, result.warnings);
  return result;
}

}  // namespace dnscachesim::replay
