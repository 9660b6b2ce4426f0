// Prometheus's text format, as node_exporter's textfile collector takes it: with no timestamps.
#include <fmt/format.h>

#include "cli/base/text.h"
#include "cli/render/render.h"

namespace dnscachesim::cli {
namespace {

// A metric, and where its value stands in each subject's data.
struct Family {
  std::string_view name;  // a counter's ends in `_total`
  std::string_view key;
  std::string_view help;
};

// Of each simulated cache
constexpr Family kCacheFamilies[] = {
    {"lookups_total", "lookups", "Lookups in the simulated cache, after the warm-up."},
    {"hits_total", "hits", "Lookups that the simulated cache answered."},
    {"hit_ratio", "hit_rate", "Hits over lookups, since the start."},
    {"front_hit_ratio", "front_hit_rate", "Share of the lookups that the front tier answered."},
    {"upstream_queries_total", "upstream_queries", "Queries that it would have sent upstream."},
    {"mean_latency_seconds", "latency.mean", "Mean of what its clients would have waited."},
    {"cache_entries", "entries", "Entries that it holds, over all nodes."},
    {"cache_allocated_bytes", "allocated_bytes", "Their memory in the chosen layout."},
    {"cache_modelled_bytes", "modelled_cache_bytes",
     "Memory of the real resolver's cache on each node, as modelled."},
};

// Of the report as a whole
constexpr Family kReportFamilies[] = {
    {"ceiling_hit_ratio", "ceiling.hit_rate", "Hit ratio of an unlimited cache."},
    {"recommended_entries", "recommendation.capacity", "Entries of the recommended cache."},
    {"recommended_limit_bytes", "recommendation.memory_limit", "Its limit in bytes."},
    {"input_lookups_total", "input.lookups", "Lookups read from the input."},
    {"input_span_seconds", "input.span_seconds", "Time from the first lookup to the last."},
    {"senders", "input.senders", "Senders that are connected to the socket."},
    {"connections_total", "input.connections", "Connections that senders have made."},
    {"dropped_frames_total", "input.dropped_frames", "dnstap frames that found the buffer full."},
    {"dropped_packets_total", "input.dropped_packets", "Packets that the kernel dropped."},
};

constexpr Family kSkipped{"input_skipped_total", "value", "What was read and left out, by reason."};
constexpr Family kWarning{"warning", "value", "1 for each warning that the report has."};
constexpr Family kPartial{"partial", "value", "1 if the run was cut short."};

using Labels = std::vector<std::string>;

struct Subject {
  Labels labels;
  Json data;
};

// A null value adds none.
Labels with(Labels labels, std::string_view name, const Json& value) {
  if (value.is_null()) return labels;
  std::string escaped;
  for (const char c : value.is_string() ? printable(value.get<std::string>()) : value.dump()) {
    if (c == '\\' || c == '"') escaped += '\\';
    escaped += c;
  }
  labels.push_back(fmt::format("{}=\"{}\"", name, escaped));
  return labels;
}

Subject valued(Labels labels, const Json& value) {
  Subject subject{std::move(labels)};
  subject.data["value"] = value;
  return subject;
}

// Under a limit in bytes, a point's `capacity` changes from one report to the next.
Labels with_size(Labels labels, const Json& size) {
  const Json& bytes = value_at(size, "memory_limit");
  return bytes.is_null() ? with(std::move(labels), "capacity", value_at(size, "capacity"))
                         : with(std::move(labels), "memory_limit", bytes);
}

// In the shape of a point of `size`.
Subject replayed_cache(const Json& data, const Labels& common) {
  Subject cache{
      with_size(with(common, "policy", value_at(data, "settings.policy")), value_at(data, "size")),
      value_at(data, "cache")};
  for (const char* key : {"entries", "allocated_bytes", "modelled_cache_bytes"})
    cache.data[key] = value_at(value_at(data, "memory"), key);
  cache.data["latency"] = value_at(data, "latency");
  if (const Json& tiers = value_at(data, "tiers"); !tiers.empty())
    cache.data["front_hit_rate"] = value_at(tiers.front(), "hit_rate");
  return cache;
}

std::vector<Subject> caches_in(const Json& data, const Labels& common) {
  if (data.contains("cache")) return {replayed_cache(data, common)};
  std::vector<Subject> caches;
  for (const Json& curve : value_at(data, "curves")) {
    const Labels labels = with(with(common, "policy", value_at(curve, "policy")), "variant",
                               value_at(curve, "variant"));
    for (const Json& point : value_at(curve, "points"))
      caches.push_back({with_size(labels, point), point});
  }
  return caches;
}

std::vector<Subject> skips_in(const Json& data, const Labels& common) {
  std::vector<Subject> skips;
  for (const auto& [reason, count] : value_at(data, "input.skipped").items())
    skips.push_back(valued(with(common, "reason", reason), count));
  return skips;
}

// Several warnings may have one code.
std::vector<Subject> warnings_in(const Json& data, const Labels& common) {
  std::vector<Subject> warnings;
  for (const Json& warning : value_at(data, "warnings")) {
    const Labels labels = with(common, "code", value_at(warning, "code"));
    if (std::ranges::count(warnings, labels, &Subject::labels) == 0)
      warnings.push_back(valued(labels, 1));
  }
  return warnings;
}

// Empty if no subject has a value.
std::string family_text(const Family& family, const std::vector<Subject>& subjects) {
  std::string samples;
  for (const auto& [labels, data] : subjects) {
    const Json& value = value_at(data, family.key);
    if (!value.is_number()) continue;
    samples += fmt::format("dnscachesim_{}{} {}\n", family.name,
                           labels.empty() ? "" : "{" + joined(labels, ",") + "}", value.dump());
  }
  if (samples.empty()) return {};
  return fmt::format("# HELP dnscachesim_{0} {1}\n# TYPE dnscachesim_{0} {2}\n{3}", family.name,
                     family.help, family.name.ends_with("_total") ? "counter" : "gauge", samples);
}

}  // namespace

std::string render_prometheus(const Report& report) {
  const Json& data = report.data();
  // These keep the files of several watches apart, which a collector reads as one.
  const Labels common = with(with({}, "socket", value_at(data, "settings.listen")), "interface",
                             value_at(data, "settings.interface"));
  const std::vector<Subject> caches = caches_in(data, common);
  const std::vector<Subject> whole{{common, data}};
  std::string text;
  for (const Family& family : kCacheFamilies) text += family_text(family, caches);
  for (const Family& family : kReportFamilies) text += family_text(family, whole);
  return text + family_text(kSkipped, skips_in(data, common)) +
         family_text(kWarning, warnings_in(data, common)) +
         family_text(kPartial, {valued(common, report.partial() ? 1 : 0)});
}

}  // namespace dnscachesim::cli
