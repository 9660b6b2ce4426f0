#include "cli/commands/replay/disruption.h"

#include <fmt/format.h>

#include "cli/base/text.h"

namespace dnscachesim::cli {
namespace {

using Effect = replay::DisruptionEffect;

void put_rates(Json& into, const Effect::Counts& counts, uint32_t seconds) {
  if (counts.count.lookups > 0) {
    into["hit_rate"] = counts.count.rate();
    into["failed_share"] = replay::share_of(counts.failed, counts.count.lookups);
  }
  into["upstream_queries_per_second"] = replay::share_of(counts.upstream_queries, seconds);
}

std::string event_text(const Json& settings) {
  if (value_at(settings, "outage").is_null()) return "the restart";
  return value_at(settings, "restart").is_null() ? "the outage" : "the outage and the restart";
}

std::string failures_text(const Json& data) {
  const Json& settings = value_at(data, "settings");
  const bool are_two =
      !value_at(settings, "outage").is_null() && !value_at(settings, "restart").is_null();
  std::string fails =
      fmt::format("{} {} {}", capitalized(event_text(settings)), are_two ? "fail" : "fails",
                  counted(value_at(data, "disruption.extra_failed"), "lookup"));
  const Json& saved = value_at(data, "disruption.saved_by_serve_stale");
  if (saved.is_null()) return fails;
  if (count_at(settings, "serve_stale") > 0)
    return fmt::format("{}; serving stale answers saves {} more", fails, show(saved, Unit::kCount));
  return fmt::format("{}; --serve-stale {}d would save {} of them", fails,
                     replay::kTriedStaleWindow / 86400, show(saved, Unit::kCount));
}

LineChart chart_of(std::string title, const char* key, const Json& timeline) {
  LineChart chart(std::move(title), "second", key);
  Json calm = Json::array();
  for (const Json& interval : timeline)
    calm.emplace_back(value_at(interval, "without"))["second"] = value_at(interval, "second");
  return chart.add_series("disrupted", timeline).add_series("without", calm);
}

}  // namespace

Json disruption_data(const replay::ReplayResult& result, const replay::Model& model) {
  Json data;
  if (!result.disruption) return data;
  const Effect& effect = *result.disruption;
  const auto excess = [](uint64_t more, uint64_t less) { return more - std::min(more, less); };
  data["extra_failed"] = excess(effect.disrupted.failed, effect.calm.failed);
  data["hits_lost"] = excess(effect.calm.count.hits, effect.disrupted.count.hits);
  data["cached_failures"] = effect.cached_failures;
  if (const std::optional<uint64_t>& other = result.failed_with_other_stale) {
    const uint64_t failed = effect.disrupted.failed;
    data["saved_by_serve_stale"] =
        model.stale_window > 0 ? excess(*other, failed) : excess(failed, *other);
  }
  data["recovery_seconds"] = effect.recovery_seconds;
  data["peak_upstream_queries_per_second"] = effect.peak_upstream_queries;
  data["without"]["peak_upstream_queries_per_second"] = effect.calm_peak_upstream_queries;
  Json& timeline = data["timeline"] = Json::array();
  for (const Effect::Interval& interval : effect.timeline) {
    Json& item = timeline.emplace_back();
    item["second"] = interval.first_second;
    item["lookups"] = interval.disrupted.count.lookups;
    item["failed"] = interval.disrupted.failed;
    put_rates(item, interval.disrupted, interval.seconds);
    put_rates(item["without"], interval.calm, interval.seconds);
  }
  return data;
}

void add_disruption_headline(Report& report) {
  const Json& data = report.data();
  const Json& effect = value_at(data, "disruption");
  if (effect.is_null()) return;
  const Json& recovery = value_at(effect, "recovery_seconds");
  std::string recovers = "The input ends before the hit rate is seen to recover";
  if (!recovery.is_null()) {
    recovers = recovery.get<uint64_t>() == 0
                   ? "Afterwards the hit rate is back within a point at once"
                   : fmt::format("The hit rate is back within a point {} afterwards",
                                 show(recovery, Unit::kSeconds));
  }
  report.add(Headline{fmt::format(
      "{}. {}. Upstream load peaks at {}, against {} without.", failures_text(data), recovers,
      show(value_at(effect, "peak_upstream_queries_per_second"), Unit::kPerSecond),
      show(value_at(effect, "without.peak_upstream_queries_per_second"), Unit::kPerSecond))});
  if (const Json& cached = value_at(effect, "cached_failures"); cached.get<uint64_t>() > 0) {
    report.add(Headline{fmt::format("The hit rate includes {}, as the resolver's counter does.",
                                    counted(cached, "cached failure"))});
  }
}

void add_disruption_details(Report& report) {
  const Json& data = report.data();
  if (value_at(data, "disruption").is_null()) return;
  const Json& timeline = value_at(data, "disruption.timeline");
  const std::string around = " around " + event_text(value_at(data, "settings"));
  const bool has_outage = !value_at(data, "settings.outage").is_null();
  report.add(chart_of("Hit rate" + around, "hit_rate", timeline));
  report.add(chart_of("Failed lookups" + around, "failed_share", timeline),
             has_outage ? Shown::kAlways : Shown::kInDetail);
  report.add(chart_of("Upstream queries" + around, "upstream_queries_per_second", timeline),
             has_outage ? Shown::kInDetail : Shown::kAlways);
}

}  // namespace dnscachesim::cli
