#include "cli/commands/replay/disruption.h"

#include <fmt/format.h>

#include "cli/base/text.h"

namespace dnscachesim::cli {
namespace {

using Effect = replay::DisruptionEffect;

void put_rates(Value& into, const Effect::Counts& counts, uint32_t seconds) {
  if (counts.count.lookups > 0) {
    into["hit_rate"] = counts.count.rate();
    into["failed_share"] = replay::share_of(counts.failed, counts.count.lookups);
  }
  into["upstream_queries_per_second"] = replay::share_of(counts.upstream_queries, seconds);
}

std::string event_text(const Value& settings) {
  if (settings.at("outage").is_null()) return "the restart";
  return settings.at("restart").is_null() ? "the outage" : "the outage and the restart";
}

std::string failures_text(const Value& data) {
  const Value& settings = data.at("settings");
  const bool are_two = !settings.at("outage").is_null() && !settings.at("restart").is_null();
  std::string fails =
      fmt::format("{} {} {}", capitalized(event_text(settings)), are_two ? "fail" : "fails",
                  counted(data.at("disruption.extra_failed"), "lookup"));
  const Value& saved = data.at("disruption.saved_by_serve_stale");
  if (saved.is_null()) return fails;
  if (settings.at("serve_stale").count() > 0)
    return fmt::format("{}; serving stale answers saves {} more", fails, show(saved, Unit::kCount));
  return fmt::format("{}; --serve-stale {}d would save {} of them", fails,
                     replay::kTriedStaleWindow / 86400, show(saved, Unit::kCount));
}

LineChart chart_of(std::string title, const char* key, const Value& timeline) {
  LineChart chart(std::move(title), "second", key);
  Value calm = Value::list();
  for (const auto& [none, interval] : timeline.members())
    calm.append(interval.at("without"))["second"] = interval.at("second");
  return chart.add_series("disrupted", timeline).add_series("without", calm);
}

}  // namespace

Value disruption_data(const replay::ReplayResult& result, const replay::Model& model) {
  Value data;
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
  Value& timeline = data["timeline"] = Value::list();
  for (const Effect::Interval& interval : effect.timeline) {
    Value& item = timeline.append();
    item["second"] = interval.first_second;
    item["lookups"] = interval.disrupted.count.lookups;
    item["failed"] = interval.disrupted.failed;
    put_rates(item, interval.disrupted, interval.seconds);
    put_rates(item["without"], interval.calm, interval.seconds);
  }
  return data;
}

void add_disruption_headline(Report& report) {
  const Value& data = report.data();
  const Value& effect = data.at("disruption");
  if (effect.is_null()) return;
  const Value& recovery = effect.at("recovery_seconds");
  std::string recovers = "The input ends before the hit rate is seen to recover";
  if (!recovery.is_null()) {
    recovers = recovery.count() == 0
                   ? "Afterwards the hit rate is back within a point at once"
                   : fmt::format("The hit rate is back within a point {} afterwards",
                                 show(recovery, Unit::kSeconds));
  }
  report.add(Headline{
      fmt::format("{}. {}. Upstream load peaks at {}, against {} without.", failures_text(data),
                  recovers, show(effect.at("peak_upstream_queries_per_second"), Unit::kPerSecond),
                  show(effect.at("without.peak_upstream_queries_per_second"), Unit::kPerSecond))});
  if (const Value& cached = effect.at("cached_failures"); cached.count() > 0) {
    report.add(Headline{fmt::format("The hit rate includes {}, as the resolver's counter does.",
                                    counted(cached, "cached failure"))});
  }
}

void add_disruption_details(Report& report) {
  const Value& data = report.data();
  if (data.at("disruption").is_null()) return;
  const Value& timeline = data.at("disruption.timeline");
  const std::string around = " around " + event_text(data.at("settings"));
  const bool has_outage = !data.at("settings.outage").is_null();
  report.add(chart_of("Hit rate" + around, "hit_rate", timeline));
  report.add(chart_of("Failed lookups" + around, "failed_share", timeline),
             has_outage ? Shown::kAlways : Shown::kInDetail);
  report.add(chart_of("Upstream queries" + around, "upstream_queries_per_second", timeline),
             has_outage ? Shown::kInDetail : Shown::kAlways);
}

}  // namespace dnscachesim::cli
