#include "cli/commands/common/gap_causes.h"

#include <fmt/format.h>

#include "cli/report/json.h"
#include "cli/report/unit.h"

namespace dnscachesim::cli {
namespace {

using Causes = std::vector<std::string>;

// Counts and times within this ratio of each other may be of the same traffic.
constexpr double kAlike = 1.25;

bool are_alike(double a, double b) {
  return a <= kAlike * b && b <= kAlike * a;
}

bool has_earlier_rules(const replay::Profile& profile) {
  return std::ranges::find(replay::profiles(), profile.name, &replay::Profile::name)->since !=
         profile.since;
}

void add_traffic_causes(const Comparison& both, const Json& data, Causes& causes) {
  const Counters& real = both.real;
  const double span = number_at(data, "input.span_seconds");
  // The counters run through the warm-up too, and are those of one node.
  const double counted_share = std::min(1.0, both.outcome.counted_seconds / std::max(span, 1.0));
  const double lookups = static_cast<double>(both.simulated.lookups) /
                         (both.model.warmup > 0 ? counted_share : 1) / both.model.nodes;
  const bool has_same_lookups = are_alike(real.lookups, lookups);
  const double head_start =
      real.start_time ? number_at(data, "input.start_time") - *real.start_time : 0;

  if (both.gap() < 0 && both.model.warmup == 0 &&
      (real.lookups > kAlike * lookups || head_start > span || real.seconds > kAlike * span)) {
    causes.emplace_back(
        "the simulated cache starts empty, and the real one had run for longer (try --warmup, or a "
        "longer input)");
  }
  if (both.gap() > 0 && both.model.warmup > 0 && has_same_lookups)
    causes.emplace_back("the counters include the time that --warmup leaves out");
  if (has_same_lookups) return;
  causes.push_back(
      fmt::format("the counters cover {} lookups{}, and the input {} in {}, so they are not of the "
                  "same traffic",
                  show(std::round(real.lookups), Unit::kCount),
                  real.seconds ? " in " + show(*real.seconds, Unit::kSeconds) : "",
                  show(std::round(lookups), Unit::kCount), show(span, Unit::kSeconds)));
  if (!real.seconds || *real.seconds == 0 || span == 0) return;
  const double real_rate = real.lookups / *real.seconds;
  if (!are_alike(real_rate, lookups / span) && (real_rate > lookups / span) == (both.gap() < 0)) {
    causes.push_back(
        fmt::format("a busier cache hits more, and the real rate is {} against the input's {}",
                    show(real_rate, Unit::kPerSecond), show(lookups / span, Unit::kPerSecond)));
  }
}

bool has_configured_sizes(const Json& data) {
  const auto is_overridden = [](const Json& setting) {
    return value_at(setting, "overridden") == true;
  };
  return value_at(data, "config.has_cache") == true &&
         value_at(data, "config.unknown_sizes").empty() &&
         (data.contains("verdict") ||
          std::ranges::none_of(value_at(data, "config.settings"), is_overridden));
}

void add_set_up_causes(const Comparison& both, const Json& data, Causes& causes) {
  const auto has_limit = [](const replay::PoolOutcome& pool) {
    return !pool.capacity.is_unlimited();
  };
  if (!both.resolver) {
    causes.push_back(fmt::format("the model is the generic one (add --config, or --resolver {})",
                                 both.real.resolver));
  } else if (!both.resolver->has_given_version && has_earlier_rules(*both.resolver->profile)) {
    causes.push_back(fmt::format(
        "the rules are those of {}, and earlier versions have others (add --resolver {}@VERSION)",
        both.resolver->name(), both.real.resolver));
  }
  if (both.gap() > 0) {
    if (std::ranges::none_of(both.tier.pools, has_limit))
      causes.emplace_back("no size was given, so the simulated cache is unlimited");
  } else {
    if (both.tier.evictions > 0 && !has_configured_sizes(data))
      causes.emplace_back("the simulated cache was full, and may be smaller than the real one");
    if (both.real.prefetches > 0 && !both.model.prefetch.is_on())
      causes.emplace_back("the real resolver prefetches, and the simulated one does not");
    if (both.real.stale_hits > 0 && both.model.stale_window == 0)
      causes.emplace_back("the real resolver serves stale answers, and the simulated one does not");
    if (!both.real.bias.empty()) causes.emplace_back(both.real.bias);
  }
  if (!value_at(data, "what_if").is_null())
    causes.emplace_back(
        "the what-if flags describe another resolver than the one that was counted");
  if (const size_t lines = value_at(data, "config.not_understood").size(); lines > 0) {
    causes.push_back(fmt::format("the configuration has {} that the model does not follow",
                                 counted(lines, "line")));
  }
  if (!value_at(data, "input.assumed_ttl").is_null())
    causes.emplace_back("the input lacks TTLs, which are assumed (see --answers-from)");
}

}  // namespace

std::vector<std::string> likely_causes(const Comparison& both, const Json& data) {
  Causes causes;
  add_set_up_causes(both, data, causes);
  add_traffic_causes(both, data, causes);
  if (causes.empty()) {
    causes.push_back(fmt::format(
        "the figures point to none, so look for {}local zones, or a cache that was warm when the "
        "counters were reset",
        value_at(data, "config").is_null() ? "settings that were not given (--config), " : ""));
  }
  return causes;
}

}  // namespace dnscachesim::cli
