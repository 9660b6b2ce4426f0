// The JSON of `fleet`.
#include <fmt/format.h>

#include <algorithm>

#include "cli/base/text.h"
#include "cli/commands/common/latency_data.h"
#include "cli/commands/fleet/report.h"
#include "replay/studies/fleet/totals.h"

namespace dnscachesim::cli {
namespace {

using replay::Assumptions;
using replay::BeforeAfter;
using replay::Projection;
using replay::Reinvestment;

constexpr double kGigabyte = 1e9;

void put_projection(Json& data, const Projection& projection, const FleetTerms& terms) {
  const double saved = projection.allocated.saved();
  data["instances"] = projection.instances;
  data["entries"] = rounded(projection.entries);
  data["entries_when_full"] = rounded(projection.room);
  data["occupancy"] = projection.entries / projection.room;
  data["before_bytes"] = rounded(projection.allocated.before);
  data["after_bytes"] = rounded(projection.allocated.after);
  data["saved_bytes"] = rounded(saved);
  data["saved_share"] = projection.allocated.saved_share();
  data["saved_bytes_low"] = rounded(projection.saved_low);
  data["saved_bytes_high"] = rounded(projection.saved_high);
  data["saved_bytes_when_full"] = rounded(projection.saved_when_full);
  data["overhead_bytes"] = rounded(projection.overhead);
  data["process_before_bytes"] = rounded(projection.process.before);
  data["process_after_bytes"] = rounded(projection.process.after);
  data["process_saved_share"] = projection.process.saved_share();
  data["servers"] = saved / static_cast<double>(terms.server_memory);
  data["cost"] = terms.cost_per_gb ? Json(saved / kGigabyte * *terms.cost_per_gb) : Json();
}

Json instance_data(const BeforeAfter& process) {
  Json data;
  data["before_bytes"] = rounded(process.before);
  data["after_bytes"] = rounded(process.after);
  data["saved_share"] = process.saved_share();
  return data;
}

Json split_data(const replay::SplitSaving& split) {
  Json data;
  data["hit_rate_before"] = split.hit_rate().before;
  data["hit_rate_after"] = split.hit_rate().after;
  data["entries_after"] = rounded(split.entries_after);
  data["saved_by_layout_bytes"] = rounded(split.by_layout);
  data["saved_by_spare_room_bytes"] = rounded(split.by_spare_room);
  data["saved_by_policy_bytes"] = rounded(split.by_policy);
  return data;
}

Json reinvestment_data(const Reinvestment& reinvestment) {
  const BeforeAfter hit_rate = reinvestment.hit_rate();
  Json data;
  data["entries_before"] = rounded(reinvestment.entries.before);
  data["entries"] = rounded(reinvestment.entries.after);
  data["entries_when_full"] = rounded(reinvestment.room);
  data["lookups_per_second"] = reinvestment.lookups_per_second;
  data["hit_rate_before"] = hit_rate.before;
  data["hit_rate"] = hit_rate.after;
  data["hit_rate_gained"] = hit_rate.after - hit_rate.before;
  data["upstream_avoided_per_second"] = reinvestment.fetches_per_second.saved();
  data["upstream_avoided_share"] = reinvestment.fetches_per_second.saved_share();
  data["upstream_queries_avoided_per_second"] = reinvestment.queries_per_second.saved();
  return data;
}

Json site_data(const Site& site) {
  Json data;
  data["site"] = site.row.name;
  data["line"] = site.row.line;
  data["instances"] = site.row.instances;
  data["capacity"] = site.row.capacity == cache::Capacity::kUnlimited ? Json() : site.row.capacity;
  data["input"] = site.row.input;
  data["status"] = site.status_name();
  data["error"] = site.error.empty() ? Json() : site.error;
  return data;
}

std::string low_end_of(const Assumptions& assumed) {
  const std::string cautious =
      fmt::format("{} of the entries, the share of its multiplication that Cloudflare freed",
                  show_brief(replay::kCautiousShare, Unit::kShare));
  if (!assumed.lacks_occupancy) return "the given occupancy";
  return assumed.knows_occupancy ? "the given occupancy, or else " + cautious : cautious;
}

// `moment` is when caches were measured, and is empty in the quick form.
std::vector<std::string> sentences_for(const Assumptions& assumed, std::string_view moment) {
  const bool is_quick = moment.empty();
  std::vector<std::string> all;
  if (!is_quick) all.emplace_back("Each instance of a site is like the one that was captured.");
  if (assumed.lacks_occupancy) {
    all.emplace_back(is_quick
                         ? "Every entry is in use (see --occupancy)."
                         : fmt::format("A cache holds what it did {} (see --occupancy).", moment));
  }
  if (assumed.knows_occupancy)
    all.emplace_back("Memory follows the given occupancy in proportion.");
  all.push_back(fmt::format("The range runs from {}, to full caches.", low_end_of(assumed)));
  all.emplace_back(assumed.lacks_resident
                       ? "Allocated bytes stand in where resident bytes were not measured."
                       : "Its ends take allocated or resident bytes, whichever is further out.");
  all.emplace_back(assumed.lacks_overhead
                       ? "Memory outside the cache is left out unless given (see --overhead)."
                       : "Memory outside the cache stays as it is.");
  return all;
}

/// One warning for each kind: that of the first site, and the names of others that have it too.
void warn_by_kind(Report& report, const std::vector<Site>& sites) {
  std::map<std::string, std::pair<std::string, std::vector<std::string>>> kinds;
  for (const Site& site : sites) {
    if (!site.result) continue;
    for (const Warning& warning : site.result->warnings) {
      const auto [kind, is_new] = kinds.try_emplace(warning.code);
      auto& [message, others] = kind->second;
      if (is_new) message = fmt::format("{}: {}", site.row.name, warning.message);
      if (!is_new) others.push_back(site.row.name);
    }
  }
  for (auto& [code, kind] : kinds) {
    auto& [message, others] = kind;
    if (!others.empty()) message += fmt::format(" (Likewise {}.)", joined_briefly(others, ", "));
    report.warn({code, message});
  }
}

void put_site(Json& data, const SiteResult& result, const replay::ProjectedSite& projected,
              const FleetTerms& terms) {
  const auto service = [&](const replay::Service& figures) {
    Json item = service_data(figures);
    if (!result.is_timed) item["latency"] = Json();
    return item;
  };
  Json& measured = data["measured"] = service(result.service);
  measured["from"] = side_data(result.from);
  measured["to"] = side_data(result.to);
  if (const auto& change = result.policy_change)
    measured["equal_cache"] = policy_change_data(*change, service(change->service));
  if (result.grown) measured["grown_cache"] = service(result.grown->service);

  const Projection& projection = projected.projection;
  put_projection(data["projected"], projection, terms);
  data["projected"]["upstream_queries_per_second"] = projected.upstream_queries_per_second;
  data["projected"]["per_instance"] =
      instance_data(projection.process.times(1 / static_cast<double>(projection.instances)));
  if (projected.split) data["policy_change"] = split_data(*projected.split);
  if (result.grown && projected.reinvestment) {
    const std::string& why_too_short = result.grown->why_too_short;
    Json& reinvestment = data["reinvestment"] = reinvestment_data(*projected.reinvestment);
    reinvestment["too_short"] = !why_too_short.empty();
    reinvestment["too_short_reason"] = why_too_short.empty() ? Json() : why_too_short;
  }
  Json& warnings = data["warnings"] = Json::array();
  for (const Warning& warning : result.warnings) warnings.push_back(warning_data(warning));
}

void put_totals(Json& data, const replay::FleetTotals& totals, size_t listed,
                const FleetTerms& terms, bool is_at_peak) {
  Json& fleet = data["fleet"];
  fleet["complete"] = totals.sites.size() == listed;
  fleet["sites"] = listed;
  fleet["sites_counted"] = totals.sites.size();
  put_projection(fleet, totals.total, terms);
  if (totals.sites.empty()) return;
  fleet["upstream_queries_per_second"] = totals.upstream_queries_per_second;
  fleet["assumptions"] =
      sentences_for(totals.assumptions, is_at_peak ? "at its peak" : "at the end of its replay");
  if (totals.split) data["policy_change"] = split_data(*totals.split);
  data["latency"] = latency_data(totals.waits.latency());
  for (const unsigned percent : {50, 90, 98, 99}) {
    data["resident_per_instance"][fmt::format("p{}", percent)] =
        instance_data(instance_percentile(totals.sites, percent));
  }
  if (totals.sites_reinvested == 0) return;
  Json& reinvestment = data["reinvestment"] = reinvestment_data(totals.reinvestment);
  reinvestment["latency_before"] = latency_data(totals.waits_before_growing.latency());
  reinvestment["latency"] = latency_data(totals.waits_when_grown.latency());
  reinvestment["sites_counted"] = totals.sites_reinvested;
  reinvestment["sites_too_short"] = totals.sites_too_short;
  reinvestment["too_short_traffic_share"] =
      totals.lookups_per_second_too_short / totals.reinvestment.lookups_per_second;
}

Json fleet_data(const std::vector<Site>& sites, const FleetTerms& terms, bool is_at_peak) {
  replay::FleetTotals totals;
  Json list = Json::array();
  for (const Site& site : sites) {
    Json& item = list.emplace_back(site_data(site));
    if (!site.result) continue;
    const SiteRow& row = site.row;
    const replay::Deployment deployment{row.instances,
                                        static_cast<double>(row.overhead.value_or(terms.overhead)),
                                        row.occupancy ? row.occupancy : terms.occupancy};
    const SiteResult result = is_at_peak ? site.result->at_peak() : *site.result;
    put_site(item, result, totals.add(result, deployment), terms);
  }
  Json data;
  put_totals(data, totals, sites.size(), terms, is_at_peak);
  data["sites"] = std::move(list);
  return data;
}

Json entry_data(const SideMemory& side) {
  Json data;
  data["name"] = side.name;
  data["basis"] = side.basis;
  data["bytes_per_entry"] = side.bytes.allocated;
  data["resident_bytes_per_entry"] = side.bytes.resident;
  return data;
}

}  // namespace

void put_quick_data(Report& report, const QuickFleet& fleet, const FleetTerms& terms) {
  const replay::Deployment deployment{fleet.instances.value_or(1),
                                      static_cast<double>(terms.overhead), terms.occupancy};
  const auto instances = static_cast<double>(deployment.instances);
  const double each = static_cast<double>(fleet.entries) / instances;
  const replay::Holding holding{each, each, fleet.from.bytes.times(each),
                                fleet.to.bytes.times(each)};
  const Projection projection = project(holding, deployment);
  Assumptions assumptions;
  assumptions.add(holding, deployment);

  report["from"] = entry_data(fleet.from);
  report["to"] = entry_data(fleet.to);
  Json& data = report["fleet"];
  put_projection(data, projection, terms);
  data["instances"] = fleet.instances;
  if (fleet.instances)
    data["per_instance"] = instance_data(projection.process.times(1 / instances));
  data["assumptions"] = sentences_for(assumptions, {});
  report["reinvestment"]["entries"] =
      rounded(holding.grown_room() * instances * projection.entries / projection.room);
  if (terms.overhead > 0 && !fleet.instances) {
    report.warn({"overhead_counted_once",
                 "--overhead is that of one instance, and is counted once. Give --instances."});
  }
}

void put_fleet_data(Report& report, const std::vector<Site>& sites, const FleetTerms& terms) {
  const Json at_end = fleet_data(sites, terms, false);
  for (const auto& [key, value] : at_end.items()) report[key] = value;
  report["at_peak"] = fleet_data(sites, terms, true);
  warn_by_kind(report, sites);
}

void put_site_list(Report& report, const std::vector<Site>& sites) {
  for (const Site& site : sites) {
    Json& data = report["sites"].emplace_back(site_data(site));
    data["files"] = site.files.size();
    data["input_bytes"] = site.input_bytes;
  }
}

}  // namespace dnscachesim::cli
