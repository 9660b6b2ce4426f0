#include "cli/commands/common/outcome_data.h"

namespace dnscachesim::cli {

using replay::MissCause;
using replay::share_of;

void put_stats(Json& into, const replay::Outcome& outcome, const replay::Model& model) {
  const replay::Stats& stats = outcome.stats;
  into["lookups"] = stats.all.lookups;
  into["hits"] = stats.all.hits;
  into["misses"] = stats.all.misses();
  into["hit_rate"] = stats.all.rate();
  into["joined"] = stats.joined;
  if (model.storage == replay::Storage::kMessagesOverRrsets) into["rebuilt"] = stats.rebuilt;
  into["failed"] = stats.failed;
  into["upstream_fetches"] = stats.upstream_fetches;
  into["upstream_fetches_per_second"] = outcome.fetches_per_second();
  into["upstream_queries"] = stats.upstream_queries;
  into["upstream_queries_per_second"] = outcome.queries_per_second();
  if (model.prefetch.is_on()) {
    into["prefetches"] = stats.prefetches;
    into["unused_prefetches"] = stats.unused_prefetches;
  }
  if (model.stale_window > 0 || (model.front && model.front->stale_window > 0)) {
    into["fresh_hits"] = stats.all.hits - std::min(stats.all.hits, stats.stale_hits);
    into["stale_hits"] = stats.stale_hits;
    into["stale_bytes"] = outcome.stale_bytes;
  }
  if (model.tracks_freshness) {
    into["served_past_ttl_share"] = share_of(stats.hits_past_ttl, stats.all.lookups);
    into["served_changed_share"] = share_of(stats.hits_changed, stats.all.lookups);
  }
}

void put_node_totals(Json& into, const replay::Outcome& outcome) {
  if (outcome.nodes.size() < 2) return;
  into["duplicated_entries"] = outcome.duplicated_entries;
  into["load_skew"] = outcome.load_skew();
}

Json miss_causes_data(const replay::Stats& stats) {
  Json causes;
  causes["first_seen"] = stats.misses_by(MissCause::kFirstSeen);
  causes["expired"] = stats.misses_by(MissCause::kExpired);
  causes["evicted"] = stats.misses_by(MissCause::kEvicted);
  causes["uncacheable"] = stats.misses_by(MissCause::kUncacheable);
  return causes;
}

Json timeline_data(const replay::Outcome& outcome) {
  Json timeline = Json::array();
  for (size_t i = 1; i < outcome.timeline.size(); ++i) {
    const replay::Moment& end = outcome.timeline[i];
    const replay::HitCount& before = outcome.timeline[i - 1].count;
    const replay::HitCount interval{end.count.lookups - before.lookups,
                                    end.count.hits - before.hits};
    Json& item = timeline.emplace_back();
    item["second"] = end.second;
    if (interval.lookups > 0) {
      item["lookups"] = interval.lookups;
      item["hit_rate"] = interval.rate();
    }
    item["entries"] = end.entries;
    item["allocated_bytes"] = end.allocated_bytes;
  }
  return timeline;
}

Json lifetimes_data(const std::vector<replay::LifetimeHistogram::Band>& bands) {
  Json lifetimes;
  for (const auto& band : bands) {
    Json& item = lifetimes.emplace_back();
    item["up_to"] = band.up_to;
    item["lookups"] = band.lookups;
  }
  return lifetimes;
}

BarChart lifetimes_chart(const Json& lifetimes) {
  BarChart chart("Lookups by their answer's TTL", "lookups");
  for (const Json& band : lifetimes) {
    const Json& up_to = value_at(band, "up_to");
    const std::string label = !up_to.is_number()         ? "longer"
                              : up_to.get<double>() == 0 ? "not cached"
                                                         : "up to " + show(up_to, Unit::kSeconds);
    chart.add_bar(label, value_at(band, "lookups"));
  }
  return chart;
}

std::string entries_text(const Json& count) {
  return counted(count, "entry", "entries");
}

void add_timeline_charts(Report& report, const Json& timeline, Shown hit_rate_shown) {
  report.add(LineChart("Hit rate over time", "second", "hit_rate").add_series("hit rate", timeline),
             hit_rate_shown);
  // The timeline's bytes are those of our own layout, and say nothing of a real resolver's.
  LineChart held = value_at(report.data(), "resolver").is_null()
                       ? LineChart("Memory over time", "second", "allocated_bytes")
                       : LineChart("Entries over time", "second", "entries");
  report.add(held.add_series("held", timeline), Shown::kInHtml);
}

}  // namespace dnscachesim::cli
