#include "cli/commands/fleet/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/base/text.h"
#include "cli/commands/common/latency_data.h"
#include "cli/commands/fleet/kept_settings.h"

namespace dnscachesim::cli {
namespace {

constexpr size_t kRowsInBrief = 10;
constexpr size_t kBarsInChart = 30;

/// Such as `going from baseline to packed frees 133 TB (55.9%) over 250G entries`.
std::string outcome_phrase(const Json& data) {
  const Json& fleet = value_at(data, "fleet");
  const Json& share = value_at(fleet, "saved_share");
  const double saved = number_at(fleet, "saved_bytes");
  return fmt::format(
      "going from {} {} {}{} over {} entries", change_in(value_at(data, "settings")),
      saved < 0 ? "costs" : "frees", show(std::abs(saved), Unit::kDecimalBytes),
      share.is_null() ? "" : " (" + show(std::abs(share.get<double>()), Unit::kShare) + ")",
      show_brief(number_at(fleet, "entries"), Unit::kCount));
}

void add_saving(Report& report, const Json& data) {
  const Json& fleet = value_at(data, "fleet");
  const Json& settings = value_at(data, "settings");
  Facts memory("Fleet (projected)", fleet,
               {"instances",
                "entries",
                "occupancy",
                {"before_bytes", "Allocated before"},
                {"after_bytes", "Allocated after"}});
  if (number_at(fleet, "overhead_bytes") > 0) {
    for (const char* key : {"overhead_bytes", "process_before_bytes", "process_after_bytes"})
      memory.add(fleet, key);
  }
  report.add(memory.add(fleet, {"upstream_queries_per_second", "Upstream queries"}));

  Facts saving("Saving (projected)", fleet, {"saved_bytes", "saved_bytes_low", "saved_bytes_high"});
  if (value_at(fleet, "saved_bytes_when_full") != value_at(fleet, "saved_bytes"))
    saving.add(fleet, "saved_bytes_when_full");
  saving.add(fleet, {"saved_share", "Share of allocated"});
  if (number_at(fleet, "overhead_bytes") > 0) saving.add(fleet, "process_saved_share");
  saving.add(fleet, {"servers",
                     fmt::format("Servers of {}", show_brief(number_at(settings, "server_memory"),
                                                             Unit::kDecimalBytes))});
  if (!value_at(fleet, "cost").is_null())
    saving.add(fleet, {"cost", fmt::format("Cost at {} a GB", number_at(settings, "cost_per_gb"))});
  report.add(saving);
}

void add_memory_chart(Report& report, const Json& data) {
  const Json& fleet = value_at(data, "fleet");
  BarChart chart("Resident memory across the fleet (projected)", {"before_bytes", "Memory"});
  for (const std::string side : {"before", "after"}) {
    Json parts;
    parts["caches"] =
        number_at(fleet, "process_" + side + "_bytes") - number_at(fleet, "overhead_bytes");
    if (number_at(fleet, "overhead_bytes") > 0)
      parts["outside the caches"] = value_at(fleet, "overhead_bytes");
    chart.add_bar(side, parts);
  }
  report.add(chart, Shown::kInHtml);
}

void add_assumptions(Report& report, const Json& data) {
  std::vector<std::string> sentences;
  for (const Json& sentence : value_at(data, "fleet.assumptions"))
    sentences.push_back(sentence.get<std::string>());
  report.add(Note{"Assumed: " + joined(sentences, " ")});
}

/// The sites that have `key`, at most so many, with the largest first.
Json largest(const Json& sites, const std::string& key, size_t most) {
  std::vector<Json> chosen;
  for (const Json& site : sites) {
    if (value_at(site, key).is_number()) chosen.push_back(site);
  }
  std::ranges::stable_sort(chosen, std::greater(),
                           [&](const Json& site) { return number_at(site, key); });
  chosen.resize(std::min(chosen.size(), most));
  return chosen;
}

/// A large fleet's first screen has only the sites with most of `key`.
void add_site_table(Report& report, const Json& data, const std::string& title,
                    const std::string& key, const std::vector<Field>& fields) {
  const Json all = largest(value_at(data, "sites"), key, SIZE_MAX);
  const bool is_long = all.size() > kRowsInBrief;
  report.add(Table(title, all, fields), is_long ? Shown::kInDetail : Shown::kAlways);
  if (!is_long) return;
  report.add(Table(fmt::format("{}: {} of {}; --details has all", title, kRowsInBrief, all.size()),
                   largest(all, key, kRowsInBrief), fields),
             Shown::kInBrief);
}

bool has_latency(const Json& data) {
  return number_at(data, "latency.mean") > 0;
}

// Of one instance at each site.
Note failures_note(const Json& data) {
  if (value_at(data, "settings.outage").is_null() && value_at(data, "settings.restart").is_null())
    return {};
  uint64_t failed = 0;
  uint64_t lookups = 0;
  for (const Json& site : value_at(data, "sites")) {
    if (value_at(site, "measured.failed").is_null()) continue;
    failed += count_at(site, "measured.failed");
    lookups += count_at(site, "measured.lookups");
  }
  return {fmt::format(
      "Each site was replayed through the {}. Of their {}, {} failed, and are left out of the "
      "latency.",
      value_at(data, "settings.outage").is_null() ? "restart" : "outage",
      counted(lookups, "lookup"), show(failed, Unit::kCount))};
}

std::string latency_sentences(const Json& data) {
  const Json& setting = value_at(data, "settings.fetch_time");
  if (!has_latency(data)) {
    return setting.is_string()
               ? "Latency is 0, since no site has times between queries and responses."
               : kInstantFetchesText;
  }
  const uint64_t untimed = std::ranges::count_if(value_at(data, "sites"), [](const Json& site) {
    return !value_at(site, "measured").is_null() && value_at(site, "measured.latency").is_null();
  });
  return fmt::format(
      "Clients across the fleet have {}, projected with {}.{}",
      latency_text(value_at(data, "latency")),
      setting.is_string() ? "the fetch times of each site's input"
      : setting.is_number() && setting.get<double>() > 0
          ? "fetches of " + show(setting, Unit::kSeconds)
          : "the fetch times of saved results",
      untimed > 0 ? " That leaves out " + counted(untimed, "site") + " with no fetch times." : "");
}

void add_measurements(Report& report, const Json& data) {
  std::vector<Field> fields{"site", "capacity", "measured.entries", "measured.hit_rate"};
  if (has_latency(data)) fields.emplace_back("measured.latency.mean");
  for (const auto& [side, label] :
       {std::pair{"measured.from.", "Before"}, {"measured.to.", "After"}}) {
    const std::string path = side;
    const auto has_other_basis = [&](const Json& site) {
      const Json& basis = value_at(site, path + "basis");
      return basis.is_string() && basis.get<std::string>() != "measured";
    };
    fields.emplace_back(path + "allocated_bytes", label, Unit::kDecimalBytes);
    fields.emplace_back(path + "resident_bytes", "resident", Unit::kDecimalBytes);
    if (std::ranges::any_of(value_at(data, "sites"), has_other_basis))
      fields.emplace_back(path + "basis", "basis");
  }
  add_site_table(report, data, "One instance at its peak (measured)", "projected.saved_bytes",
                 fields);
}

void add_sites(Report& report, const Json& data) {
  add_site_table(report, data, "Sites (projected)", "projected.saved_bytes",
                 {"site", "instances", "projected.entries", "projected.before_bytes",
                  "projected.after_bytes", "projected.saved_bytes", "projected.saved_share"});

  BarChart chart("Allocated memory by site (projected)", {"before_bytes", "Memory before"});
  const Json sites = largest(value_at(data, "sites"), "projected.before_bytes", kBarsInChart);
  for (const Json& site : sites) {
    Json parts;
    parts["kept"] = value_at(site, "projected.after_bytes");
    parts["freed"] = value_at(site, "projected.saved_bytes");
    chart.add_bar(text_at(site, "site"), parts);
  }
  report.add(chart, Shown::kInHtml);
}

std::string hit_rates_phrase(const Json& data) {
  const Json& change = value_at(data, "policy_change");
  if (change.is_null()) return "";
  return fmt::format(", with a hit rate of {} before and {} after",
                     show(value_at(change, "hit_rate_before"), Unit::kShare),
                     show(value_at(change, "hit_rate_after"), Unit::kShare));
}

void add_policy_change(Report& report, const Json& data) {
  const Json& change = value_at(data, "policy_change");
  if (change.is_null()) return;
  const bool has_spare_room = number_at(change, "saved_by_spare_room_bytes") > 0;
  Facts facts("At equal hit rate (projected)", change,
              {"hit_rate_before", "hit_rate_after", "entries_after", "saved_by_layout_bytes"});
  if (has_spare_room) facts.add(change, "saved_by_spare_room_bytes");
  report.add(facts.add(change, "saved_by_policy_bytes"));
  add_site_table(
      report, data, "One instance at equal hit rate (measured)", "projected.saved_bytes",
      fields_in(value_at(data, "sites"),
                {"site",
                 "policy_change.hit_rate_before",
                 {"policy_change.hit_rate_after", "after"},
                 {"measured.equal_cache.entries", "Entries after"},
                 {"measured.equal_cache.capacity", "New capacity a node"},
                 {"measured.equal_cache.memory_limit", "New limit a node", Unit::kDecimalBytes},
                 "measured.equal_cache.relaid_bytes"}));
  if (!has_spare_room) return;
  report.add(Note{fmt::format(
      "Spare room is what {} could give up too, at the same hit rate on these captures.",
      show(value_at(data, "settings.from_policy")))});
}

void add_percentiles(Report& report, const Json& data) {
  const std::string title = "Resident memory per instance (projected)";
  const Json& percentiles = value_at(data, "resident_per_instance");
  report.add(
      Table(title, percentiles, {"percentile", "before_bytes", "after_bytes", "saved_share"}));
  BarChart chart(title, {"before_bytes", "Memory"});
  for (const auto& [name, percentile] : percentiles.items()) {
    chart.add_bar(name + " before", value_at(percentile, "before_bytes"));
    chart.add_bar(name + " after", value_at(percentile, "after_bytes"));
  }
  report.add(chart, Shown::kInHtml);
}

void add_reinvestment(Report& report, const Json& data) {
  const Json& total = value_at(data, "reinvestment");
  const uint64_t left_out = count_at(data, "fleet.sites_counted") -
                            (total.is_null() ? 0 : count_at(total, "sites_counted"));
  if (left_out > 0) {
    report.add(Note{fmt::format(
        "Reinvestment leaves out {} whose saved result has no larger cache for this change.",
        counted(left_out, "site"))});
  }
  if (total.is_null()) return;
  Facts facts("The same memory, in larger caches (projected)", total,
              {"entries_before",
               "entries",
               "entries_when_full",
               "hit_rate_before",
               "hit_rate",
               {"hit_rate_gained", "Gain"},
               "upstream_avoided_per_second",
               "upstream_avoided_share"});
  if (value_at(total, "upstream_queries_avoided_per_second") !=
      value_at(total, "upstream_avoided_per_second"))
    facts.add(total, "upstream_queries_avoided_per_second");
  if (has_latency(data))
    facts.add(total, "latency.mean",
              "from " + show(value_at(total, "latency_before.mean"), Unit::kSeconds));
  report.add(facts);
  add_site_table(report, data, "Larger caches by site", "reinvestment.upstream_avoided_per_second",
                 {"site",
                  "reinvestment.entries",
                  "reinvestment.hit_rate",
                  {"reinvestment.hit_rate_gained", "Gain"},
                  "reinvestment.upstream_avoided_per_second",
                  {"reinvestment.too_short_reason", "Too short to say"}});
  if (count_at(total, "sites_too_short") > 0) {
    report.add(Note{fmt::format(
        "The capture is too short to say at {}, with {} of the traffic. What it did show is "
        "counted, and is likely too little.",
        counted(value_at(total, "sites_too_short"), "site"),
        show(value_at(total, "too_short_traffic_share"), Unit::kShare))});
  }
  BarChart chart("Hit rate gained by site", {"hit_rate_gained", "Gain"});
  const Json sites = largest(value_at(data, "sites"), "reinvestment.hit_rate_gained", kBarsInChart);
  for (const Json& site : sites) {
    chart.add_bar(text_at(site, "site") +
                      (value_at(site, "reinvestment.too_short") == true ? " (too short)" : ""),
                  value_at(site, "reinvestment.hit_rate_gained"));
  }
  report.add(chart, Shown::kInHtml);
}

void add_missing_sites(Report& report, const Json& data) {
  Table table("Not counted", {}, {"site", "line", "status", "error"});
  for (const Json& site : value_at(data, "sites")) {
    if (value_at(site, "measured").is_null()) table.add_row(site);
  }
  report.add(table);
}

/// A row for each site, and a last one, with no site, for the total.
Table fleet_csv(const Json& data) {
  std::vector<Field> fields{"site", "status", "instances", "capacity"};
  const auto add = [&](const std::string& section, std::initializer_list<const char*> keys) {
    for (const char* key : keys) fields.emplace_back(section + '.' + key);
  };
  add("measured", {"entries", "lookups", "hit_rate"});
  for (const char* side : {"measured.from", "measured.to"})
    add(side, {"basis", "allocated_bytes", "resident_bytes"});
  add("projected",
      {"entries", "before_bytes", "after_bytes", "saved_bytes", "saved_bytes_low",
       "saved_bytes_high", "process_before_bytes", "process_after_bytes", "servers", "cost"});
  add("reinvestment",
      {"entries", "hit_rate_before", "hit_rate", "upstream_avoided_per_second", "too_short"});
  fields.emplace_back("error");
  add("measured",
      {"joined", "failed", "latency.mean", "latency.p50", "latency.p90", "latency.p99"});
  add("projected", {"upstream_queries_per_second"});
  if (!value_at(data, "settings.to_policy").is_null()) {
    add("measured.equal_cache", {"capacity", "memory_limit"});
    add("policy_change",
        {"hit_rate_before", "hit_rate_after", "entries_after", "saved_by_layout_bytes",
         "saved_by_spare_room_bytes", "saved_by_policy_bytes"});
  }

  add("at_peak", {"entries", "before_bytes", "after_bytes", "saved_bytes"});

  Table table("", {}, fields);
  auto at_peak = value_at(data, "at_peak.sites").begin();
  for (Json site : value_at(data, "sites")) {
    site["at_peak"] = value_at(*at_peak++, "projected");
    table.add_row(site);
  }
  Json total;
  total["at_peak"] = value_at(data, "at_peak.fleet");
  total["status"] = value_at(data, "fleet.complete") == true ? "total" : "incomplete total";
  total["instances"] = value_at(data, "fleet.instances");
  total["projected"] = value_at(data, "fleet");
  total["reinvestment"] = value_at(data, "reinvestment");
  total["policy_change"] = value_at(data, "policy_change");
  table.add_row(total);
  return table;
}

}  // namespace

void present_quick(Report& report) {
  const Json& data = report.data();
  report.add(Headline{fmt::format("Projected: {}.", outcome_phrase(data))});
  Table entry("One entry", {},
              {"name",
               {"bytes_per_entry", "Allocated"},
               {"resident_bytes_per_entry", "Resident"},
               "basis"});
  for (const char* side : {"from", "to"}) entry.add_row(value_at(data, side));
  report.add(entry);
  add_saving(report, data);
  report.add(Facts("One instance (projected)", value_at(data, "fleet.per_instance"),
                   {"before_bytes", "after_bytes", "saved_share"}));
  add_memory_chart(report, data);
  report.add(Note{fmt::format(
      "The same memory would hold {} entries; what they gain takes traffic to say, in a SITES.csv.",
      show_brief(number_at(data, "reinvestment.entries"), Unit::kCount))});
  add_assumptions(report, data);
}

// Memory is provided for the peaks, so those are what is shown.
void present_fleet(Report& report) {
  report.set_csv(fleet_csv(report.data()));
  Json data = report.data();
  data.update(value_at(report.data(), "at_peak"));
  const Json& fleet = value_at(data, "fleet");
  const std::string sites = counted(value_at(fleet, "sites"), "site");
  if (count_at(fleet, "sites_counted") == 0) {
    report.add(Headline{fmt::format("Incomplete: 0 of {} counted, so there is no total.", sites)});
    add_missing_sites(report, data);
    return;
  }
  const std::string scope =
      value_at(fleet, "complete") == true
          ? "Projected for " + sites
          : fmt::format("Incomplete, for {} of {}", show(value_at(fleet, "sites_counted")), sites);
  report.add(
      Headline{fmt::format("{}: {}{}.", scope, outcome_phrase(data), hit_rates_phrase(data))});
  add_missing_sites(report, data);
  add_saving(report, data);
  add_policy_change(report, data);
  add_memory_chart(report, data);
  add_measurements(report, data);
  report.add(Note{latency_sentences(data)});
  report.add(failures_note(data));
  add_sites(report, data);
  add_percentiles(report, data);
  add_reinvestment(report, data);
  add_assumptions(report, data);
}

void present_site_list(Report& report) {
  const Json& sites = value_at(report.data(), "sites");
  const auto with_status = [&](const char* status) {
    return std::ranges::count_if(
        sites, [&](const Json& site) { return value_at(site, "status") == status; });
  };
  report.add(Headline{fmt::format("{}: {} to replay, {} failed.", counted(sites.size(), "site"),
                                  with_status("pending"), with_status("failed"))});
  const Table table(
      "Sites", sites,
      {"line", "site", "instances", "capacity", "files", "input_bytes", "status", "input"});
  report.add(table);
  report.set_csv(table);
}

}  // namespace dnscachesim::cli
