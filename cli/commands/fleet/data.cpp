// The JSON of `fleet`.
#include <fmt/format.h>

#include <algorithm>

#include "cli/base/text.h"
#include "cli/commands/fleet/report.h"

namespace dnscachesim::cli {
namespace {

using replay::BeforeAfter;
using replay::Projection;
using replay::Reinvestment;

constexpr double kGigabyte = 1e9;

void put_projection(Value& data, const Projection& projection, const FleetTerms& terms) {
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
  data["cost"] = terms.cost_per_gb ? Value(saved / kGigabyte * *terms.cost_per_gb) : Value();
}

Value instance_data(const BeforeAfter& process) {
  Value data;
  data["before_bytes"] = rounded(process.before);
  data["after_bytes"] = rounded(process.after);
  data["saved_share"] = process.saved_share();
  return data;
}

Value reinvestment_data(const Reinvestment& reinvestment) {
  const BeforeAfter hit_rate = reinvestment.hit_rate();
  Value data;
  data["entries_before"] = rounded(reinvestment.entries.before);
  data["entries"] = rounded(reinvestment.entries.after);
  data["entries_when_full"] = rounded(reinvestment.room);
  data["lookups_per_second"] = reinvestment.lookups_per_second;
  data["hit_rate_before"] = hit_rate.before;
  data["hit_rate"] = hit_rate.after;
  data["hit_rate_gained"] = hit_rate.after - hit_rate.before;
  data["upstream_avoided_per_second"] = reinvestment.fetches_per_second.saved();
  data["upstream_avoided_share"] = reinvestment.fetches_per_second.saved_share();
  return data;
}

Value site_data(const Site& site) {
  Value data;
  data["site"] = site.row.name;
  data["line"] = site.row.line;
  data["instances"] = site.row.instances;
  data["capacity"] = site.row.capacity == cache::Capacity::kUnlimited ? Value() : site.row.capacity;
  data["input"] = site.row.input;
  data["status"] = site.status_name();
  data["error"] = site.error.empty() ? Value() : site.error;
  return data;
}

/// What the figures rest on, beyond the measurements.
struct Assumptions {
  bool is_quick = false;
  bool knows_occupancy = false;  ///< of some site, and likewise below
  bool lacks_occupancy = false;
  bool lacks_resident = false;
  bool lacks_overhead = false;

  void note(const replay::Holding& holding, const replay::Deployment& deployment) {
    (deployment.occupancy ? knows_occupancy : lacks_occupancy) = true;
    lacks_resident |= !holding.from.resident || !holding.to.resident;
    lacks_overhead |= deployment.overhead == 0;
  }

  std::string low_end() const {
    const std::string cautious =
        fmt::format("{} of the entries, the share of its multiplication that Cloudflare freed",
                    show_brief(replay::kCautiousShare, Unit::kShare));
    if (!lacks_occupancy) return "the given occupancy";
    return knows_occupancy ? "the given occupancy, or else " + cautious : cautious;
  }

  std::vector<std::string> sentences() const {
    std::vector<std::string> all;
    if (!is_quick) all.emplace_back("Each instance of a site is like the one that was captured.");
    if (lacks_occupancy) {
      all.emplace_back(is_quick ? "Every entry is in use (see --occupancy)."
                                : "A cache holds what its replay ended with (see --occupancy).");
    }
    if (knows_occupancy) all.emplace_back("Memory follows the given occupancy in proportion.");
    all.push_back(fmt::format("The range runs from {}, to full caches.", low_end()));
    all.emplace_back(lacks_resident
                         ? "Allocated bytes stand in where resident bytes were not measured."
                         : "Its ends take allocated or resident bytes, whichever is further out.");
    all.emplace_back(lacks_overhead
                         ? "Memory outside the cache is left out unless given (see --overhead)."
                         : "Memory outside the cache stays as it is.");
    return all;
  }
};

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

class FleetTotals {
 public:
  explicit FleetTotals(const FleetTerms& terms) : terms_(terms) {}

  /// Also puts the site's own figures into `data`.
  void add(const SiteRow& row, const SiteResult& result, Value& data) {
    Value& measured = data["measured"] = service_data(result.service);
    measured["from"] = side_data(result.from);
    measured["to"] = side_data(result.to);

    const replay::Deployment deployment{
        row.instances,
        static_cast<double>(row.overhead.value_or(terms_.overhead)) *
            static_cast<double>(result.nodes),
        row.occupancy ? row.occupancy : terms_.occupancy};
    assumptions_.note(result.holding(), deployment);
    const Projection& projection = sites_.emplace_back(project(result.holding(), deployment));
    put_projection(data["projected"], projection, terms_);
    data["projected"]["per_instance"] =
        instance_data(projection.process.times(1 / static_cast<double>(row.instances)));
    total_ += projection;

    if (result.grown) {
      measured["grown_cache"] = service_data(result.grown->service);
      add_reinvestment(
          reinvest(result.holding(), result.service, result.grown->service, row.instances),
          result.grown->why_too_short, data["reinvestment"]);
    }
    Value& warnings = data["warnings"] = Value::list();
    for (const Warning& warning : result.warnings) warnings.append(warning_data(warning));
  }

  void put(Report& report, size_t listed) const {
    Value& fleet = report["fleet"];
    fleet["complete"] = sites_.size() == listed;
    fleet["sites"] = listed;
    fleet["sites_counted"] = sites_.size();
    put_projection(fleet, total_, terms_);
    if (sites_.empty()) return;
    fleet["assumptions"] = assumptions_.sentences();
    for (const unsigned percent : {50, 90, 98, 99}) {
      report["resident_per_instance"][fmt::format("p{}", percent)] =
          instance_data(instance_percentile(sites_, percent));
    }
    if (sites_reinvested_ == 0) return;
    Value& reinvestment = report["reinvestment"] = reinvestment_data(reinvestment_);
    reinvestment["sites_counted"] = sites_reinvested_;
    reinvestment["sites_too_short"] = sites_too_short_;
    reinvestment["too_short_traffic_share"] = too_short_traffic_ / reinvestment_.lookups_per_second;
  }

 private:
  void add_reinvestment(const Reinvestment& site, const std::string& why_too_short, Value& data) {
    data = reinvestment_data(site);
    data["too_short"] = !why_too_short.empty();
    data["too_short_reason"] = why_too_short.empty() ? Value() : why_too_short;
    reinvestment_ += site;
    ++sites_reinvested_;
    if (why_too_short.empty()) return;
    ++sites_too_short_;
    too_short_traffic_ += site.lookups_per_second;
  }

  const FleetTerms& terms_;
  std::vector<Projection> sites_;
  Projection total_;
  Assumptions assumptions_;
  Reinvestment reinvestment_;
  uint64_t sites_reinvested_ = 0;
  uint64_t sites_too_short_ = 0;
  double too_short_traffic_ = 0;
};

Value entry_data(const SideMemory& side) {
  Value data;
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
  Assumptions assumptions{.is_quick = true};
  assumptions.note(holding, deployment);

  report["from"] = entry_data(fleet.from);
  report["to"] = entry_data(fleet.to);
  Value& data = report["fleet"];
  put_projection(data, projection, terms);
  data["instances"] = fleet.instances;
  if (fleet.instances)
    data["per_instance"] = instance_data(projection.process.times(1 / instances));
  data["assumptions"] = assumptions.sentences();
  report["reinvestment"]["entries"] =
      rounded(holding.grown_room() * instances * projection.entries / projection.room);
  if (terms.overhead > 0 && !fleet.instances) {
    report.warn({"overhead_counted_once",
                 "--overhead is that of one instance, and is counted once. Give --instances."});
  }
}

void put_fleet_data(Report& report, const std::vector<Site>& sites, const FleetTerms& terms) {
  FleetTotals totals(terms);
  Value list = Value::list();
  for (const Site& site : sites) {
    Value& data = list.append(site_data(site));
    if (site.result) totals.add(site.row, *site.result, data);
  }
  totals.put(report, sites.size());
  report["sites"] = std::move(list);
  warn_by_kind(report, sites);
}

void put_site_list(Report& report, const std::vector<Site>& sites) {
  for (const Site& site : sites) {
    Value& data = report["sites"].append(site_data(site));
    data["files"] = site.files.size();
    data["input_bytes"] = site.input_bytes;
  }
}

}  // namespace dnscachesim::cli
