#include "cli/commands/fleet/site_result.h"

#include <fmt/format.h>

#include <cctype>
#include <cmath>

#include "cli/commands/common/input_flags.h"
#include "cli/commands/common/latency_data.h"
#include "replay/studies/fleet/fingerprint.h"

namespace dnscachesim::cli {
namespace {

using replay::Service;

constexpr size_t kLongestStem = 120;

SideMemory side_of(const replay::Footprint& footprint, const replay::Memory& bytes,
                   const replay::Memory& peak) {
  return {footprint.name, footprint.basis(), bytes, peak};
}

double amount_at(const Json& data, const std::string& path) {
  return number_at(data, path, 0);
}

// Results of 1.0 have no peaks, so their last figures stand in.
double peak_at(const Json& data, const std::string& path, const std::string& key) {
  const std::string peak = path + ".peak_" + key;
  return amount_at(data, value_at(data, peak).is_null() ? path + "." + key : peak);
}

SideMemory side_at(const Json& data, const std::string& path, std::string name, std::string basis) {
  SideMemory side{std::move(name),
                  std::move(basis),
                  {amount_at(data, path + ".allocated_bytes")},
                  {peak_at(data, path, "allocated_bytes")}};
  if (value_at(data, path + ".resident_bytes").is_null()) return side;
  side.bytes.resident = amount_at(data, path + ".resident_bytes");
  side.peak.resident = peak_at(data, path, "resident_bytes");
  return side;
}

SideMemory side_at(const Json& data, const std::string& path) {
  return side_at(data, path, text_at(data, path + ".name"), text_at(data, path + ".basis"));
}

// Results of 1.0 lack the later counts: each of their fetches was one query, and took no time.
Service service_at(const Json& data, const std::string& path, uint64_t entries, uint64_t seconds,
                   const Json& waits) {
  const auto later_count = [&](const std::string& key) {
    return value_at(data, path + key).is_null() ? std::nullopt
                                                : std::optional(count_at(data, path + key));
  };
  const uint64_t fetches = count_at(data, path + ".upstream_fetches");
  return {entries,
          count_at(data, path + ".lookups", 1),
          count_at(data, path + ".hits"),
          fetches,
          later_count(".upstream_queries").value_or(fetches),
          seconds,
          later_count(".joined").value_or(0),
          later_count(".failed"),
          read_waits(waits),
          later_count(".peak_entries").value_or(entries)};
}

Service service_at(const Json& data, const std::string& path) {
  return service_at(data, path, count_at(data, path + ".entries"),
                    count_at(data, path + ".counted_seconds", 1), value_at(data, path + ".waits"));
}

Json saved_service_data(const Service& service) {
  Json data = service_data(service);
  data["waits"] = waits_data(service.waits);
  return data;
}

replay::PolicyChange policy_change_at(const Json& data, const std::string& path) {
  cache::Capacity capacity;
  if (!value_at(data, path + ".capacity").is_null())
    capacity.limit = count_at(data, path + ".capacity");
  if (!value_at(data, path + ".memory_limit").is_null())
    capacity = {cache::Capacity::Unit::kBytes, count_at(data, path + ".memory_limit")};
  return {service_at(data, path),
          capacity,
          amount_at(data, path + ".relaid_bytes"),
          amount_at(data, path + ".trimmed_bytes"),
          peak_at(data, path, "relaid_bytes"),
          peak_at(data, path, "trimmed_bytes")};
}

void read_site_keys(const Json& data, SiteResult& result) {
  result.service = service_at(data, "cache");
  result.room = amount_at(data, "cache.entries_when_full");
  result.from = side_at(data, "memory.from");
  result.to = side_at(data, "memory.to");
  if (!value_at(data, "settings.to_policy").is_null())
    result.policy_change = policy_change_at(data, "equal_cache");
  result.grown = {service_at(data, "grown_cache")};
  if (value_at(data, "grown_cache.too_short") == true)
    result.grown->why_too_short = text_at(data, "grown_cache.too_short_reason");
}

void read_replay_keys(const Json& data, SiteResult& result) {
  const double counted = amount_at(data, "input.span_seconds") - amount_at(data, "settings.warmup");
  result.service =
      service_at(data, "cache", count_at(data, "memory.entries"),
                 static_cast<uint64_t>(std::clamp(std::ceil(counted), 1.0, double{UINT32_MAX})),
                 value_at(data, "waits"));
  const auto entries = static_cast<double>(result.service.entries);
  const double room = static_cast<double>(result.capacity) * static_cast<double>(result.nodes);
  result.room = result.capacity == cache::Capacity::kUnlimited ? entries : std::max(entries, room);
  result.to = side_at(data, "memory", text_at(data, "settings.layout"), "measured");
  // The peaks of a replay are those of one node.
  if (!value_at(data, "memory.peak_entries").is_null()) {
    result.service.peak_entries = count_at(data, "memory.peak_entries") * result.nodes;
    result.to.peak = result.to.peak.times(static_cast<double>(result.nodes));
  }
  result.from = result.to;
  if (!value_at(data, "savings.against_bytes_per_entry").is_null()) {
    const double each = amount_at(data, "savings.against_bytes_per_entry");
    result.from = {text_at(data, "settings.against"),
                   "measured",
                   {std::round(each * entries)},
                   {std::round(each * static_cast<double>(result.service.peak_entries))}};
    // Under a limit on bytes the other layout held other entries.
    if (!value_at(data, "settings.memory").is_null()) result.from.basis = "estimated";
  }
}

}  // namespace

Json rounded(double amount) {
  constexpr double kLargestWhole = 9e18;
  return std::abs(amount) < kLargestWhole ? Json(std::llround(amount)) : Json(amount);
}

Json side_data(const SideMemory& side) {
  Json data;
  data["name"] = side.name;
  data["basis"] = side.basis;
  data["allocated_bytes"] = rounded(side.bytes.allocated);
  data["resident_bytes"] = side.bytes.resident ? rounded(*side.bytes.resident) : Json();
  data["peak_allocated_bytes"] = rounded(side.peak.allocated);
  data["peak_resident_bytes"] = side.peak.resident ? rounded(*side.peak.resident) : Json();
  return data;
}

Json service_data(const Service& service) {
  Json data;
  data["entries"] = service.entries;
  data["peak_entries"] = service.peak_entries;
  data["lookups"] = service.lookups;
  data["hits"] = service.hits;
  data["hit_rate"] = static_cast<double>(service.hits) / static_cast<double>(service.lookups);
  data["latency"] = latency_data(service.waits.latency(static_cast<double>(service.answered())));
  data["joined"] = service.joined;
  data["failed"] = service.failed;
  data["upstream_fetches"] = service.upstream_fetches;
  data["upstream_queries"] = service.upstream_queries;
  data["counted_seconds"] = service.seconds;
  return data;
}

Json policy_change_data(const replay::PolicyChange& change, Json service) {
  const bool is_in_bytes = change.capacity.unit == cache::Capacity::Unit::kBytes;
  if (!change.capacity.is_unlimited())
    service[is_in_bytes ? "memory_limit" : "capacity"] = change.capacity.limit;
  service["relaid_bytes"] = rounded(change.relaid_bytes);
  service["trimmed_bytes"] = rounded(change.trimmed_bytes);
  service["peak_relaid_bytes"] = rounded(change.peak_relaid_bytes);
  service["peak_trimmed_bytes"] = rounded(change.peak_trimmed_bytes);
  return service;
}

Json site_document(const std::string& site, const Json& settings, const std::string& fingerprint,
                   const replay::SiteOptions& options, const replay::SiteMeasurement& measured) {
  Report report("fleet");
  report["settings"] = settings;
  report["site"]["name"] = site;
  report["site"]["fingerprint"] = fingerprint;
  report_input(measured.traffic, report);
  report.warn_all(measured.warnings);
  report["fetch_time"] = fetch_time_data(options.model.fetch_time, measured.traffic.timing);
  report["cache"] = saved_service_data(measured.service);
  report["cache"]["entries_when_full"] = rounded(measured.holding.room);
  report["memory"]["from"] =
      side_data(side_of(options.from, measured.holding.from, measured.from_peak));
  report["memory"]["to"] = side_data(side_of(options.to, measured.holding.to, measured.to_peak));
  if (const auto& change = measured.policy_change)
    report["equal_cache"] = policy_change_data(*change, saved_service_data(change->service));
  Json& grown = report["grown_cache"] = saved_service_data(measured.grown.service);
  const std::string& reason = measured.grown.why_too_short;
  grown["too_short"] = !reason.empty();
  grown["too_short_reason"] = reason.empty() ? Json() : Json(reason);
  return report.data();
}

bool is_site_document(const Json& data) {
  return value_at(data, "command") == "fleet" && value_at(data, "site").is_object();
}

SiteResult read_site_result(const Json& data, const std::string& path) try {
  const bool is_site = is_site_document(data);
  if (!is_site && value_at(data, "command") != "replay")
    throw std::runtime_error("not a result of replay, nor a site's from fleet --results");
  if (value_at(data, "partial") == true) throw std::runtime_error("its run was interrupted");

  SiteResult result{.nodes = count_at(data, "settings.nodes", 1)};
  if (!value_at(data, "settings.capacity").is_null())
    result.capacity = std::min(result.capacity, count_at(data, "settings.capacity", 1));
  (is_site ? read_site_keys : read_replay_keys)(data, result);
  result.is_timed = takes_time(data);
  for (const Json& warning : value_at(data, "warnings"))
    result.warnings.push_back({text_at(warning, "code"), text_at(warning, "message")});
  return result;
} catch (const std::runtime_error& error) {
  throw std::runtime_error(fmt::format("{}: {}", path, error.what()));
}

std::string result_file_name(std::string_view site) {
  std::string stem;
  for (const char c : site) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = (byte < 0x80 && std::isalnum(byte) != 0) || c == '_' ||
                          (!stem.empty() && (c == '-' || c == '.'));
    stem += is_plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  if (stem.size() > kLongestStem)
    stem = stem.substr(0, kLongestStem) + '~' + replay::fingerprint(site);
  return stem + ".json";
}

}  // namespace dnscachesim::cli
