#include "replay/studies/driver/cautions.h"

#include <fmt/format.h>

#include <stdexcept>

namespace dnscachesim::replay {
namespace {

bool lasts_a_day(const TrafficSummary& traffic) {
  return traffic.span_seconds >= 23 * 3600;
}

double simulated_seconds(const TrafficSummary& traffic, const Model& model) {
  return traffic.span_seconds / model.pace.factor;
}

}  // namespace

std::string_view advice_on_length(const TrafficSummary& traffic) {
  return lasts_a_day(traffic) ? "" : "; capture for longer";
}

void warn_if_short(const TrafficSummary& traffic, const Model& model,
                   const LifetimeHistogram& lifetimes, std::vector<Warning>& warnings) {
  const double span = simulated_seconds(traffic, model);
  const double outlasting = lifetimes.share_longer_than(span);
  if (outlasting <= 0.5 || lasts_a_day(traffic)) return;
  warnings.push_back(
      {"short_capture",
       fmt::format("the capture lasts {:.0f} s{}, and {:.0f}% of its answers live longer, so it "
                   "shows a cold "
                   "start, not the steady state; capture for several times the common TTLs",
                   span, model.pace.factor == 1 ? "" : " at this --traffic", 100 * outlasting)});
}

void warn_if_coarse(const TrafficSummary& traffic, const Model& model,
                    std::vector<Warning>& warnings) {
  if (!model.fetch_time.takes_time(traffic.timing) || traffic.timing.has_fractions) return;
  warnings.push_back(
      {"coarse_times",
       "the input's times are whole seconds, so lookups of one second seem to come together, and "
       "too many may join a fetch; use a capture or a finer log, or --fetch-time 0"});
}

void warn_if_undisrupted(const TrafficSummary& traffic, const Model& model,
                         std::vector<Warning>& warnings) {
  const auto check = [&](std::string_view what, Micros time) {
    if (std::chrono::duration<double>(time).count() <= simulated_seconds(traffic, model)) return;
    warnings.push_back(
        {"disruption_too_late",
         fmt::format("the {} comes after the last lookup, so it changes nothing: the "
                     "traffic lasts {:.0f} s",
                     what, simulated_seconds(traffic, model))});
  };
  if (const auto& outage = model.disruptions.outage) check("outage", outage->start);
  if (const auto& restart = model.disruptions.restart) check("restart", *restart);
}

void warn_if_forgetful(uint64_t forgotten, std::vector<Warning>& warnings) {
  if (forgotten == 0) return;
  warnings.push_back(
      {"history_full",
       fmt::format(
           "the history of keys reached its limit and forgot {} of them, so miss causes are "
           "approximate (first_seen is too high), as are recovered TTLs, which can put the hit "
           "rate slightly low; both can differ a little from run to run; raise --history-memory",
           forgotten)});
}

void require_counted_lookups(uint64_t lookups, const Model& model, const TrafficSummary& traffic) {
  if (lookups != 0) return;
  throw std::runtime_error(
      fmt::format("a warm-up of {} s leaves nothing to count: the traffic lasts {:.0f} s",
                  model.warmup, simulated_seconds(traffic, model)));
}

}  // namespace dnscachesim::replay
