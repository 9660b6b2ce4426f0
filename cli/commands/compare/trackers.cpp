#include "cli/commands/compare/trackers.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/report/json.h"

namespace dnscachesim::cli {
namespace {

struct Spread {
  double least;
  double most;
};

std::optional<Spread> spread_of(const Value& metric) {
  std::vector<double> samples;
  for (const auto& [none, sample] : metric.at("new_samples").members()) {
    samples.push_back(sample.number());
  }
  if (samples.size() < 2) return std::nullopt;
  return Spread{std::ranges::min(samples), std::ranges::max(samples)};
}

/// The metric's path, led by its command, so that one tracker can follow all three commands.
std::string full_name(const Report& report, const Value& metric) {
  const std::string prefix = report.data().at("comparison.command").text() + ".";
  const std::string& path = metric.at("metric").text();
  return path.starts_with(prefix) ? path : prefix + path;
}

/// github-action-benchmark takes one better direction for a whole file.
std::string github_action(const Report& report, std::string_view better) {
  Value entries = Value::list();
  for (const auto& [none, metric] : report.data().at("metrics").members()) {
    if (metric.at("better").text() != better || metric.at("new").is_null()) continue;
    Value& entry = entries.append();
    entry["name"] = full_name(report, metric);
    entry["unit"] = metric.at("unit").text().empty() ? "count" : metric.at("unit");
    entry["value"] = metric.at("new");
    if (const auto spread = spread_of(metric)) {
      entry["range"] = fmt::format("± {:.4g}", (spread->most - spread->least) / 2);
    }
  }
  return to_json(entries);
}

std::string github_smaller(const Report& report) {
  return github_action(report, "lower");
}

std::string github_bigger(const Report& report) {
  return github_action(report, "higher");
}

/// Bencher Metric Format: benchmarks, each with measures, each with a value and its bounds.
std::string bencher(const Report& report) {
  Value benchmarks = Value::object();
  for (const auto& [none, metric] : report.data().at("metrics").members()) {
    if (metric.at("better").text() == "neither" || metric.at("new").is_null()) continue;
    const std::string name = full_name(report, metric);
    const size_t dot = name.rfind('.');
    std::string slug = name.substr(dot + 1);
    std::ranges::replace(slug, '_', '-');
    Value& measure = benchmarks[name.substr(0, dot)][slug];
    measure["value"] = metric.at("new");
    if (const auto spread = spread_of(metric)) {
      measure["lower_value"] = spread->least;
      measure["upper_value"] = spread->most;
    }
  }
  return to_json(benchmarks);
}

}  // namespace

std::vector<Format> tracker_formats() {
  return {
      {"github-smaller", {}, without_options<github_smaller>},
      {"github-bigger", {}, without_options<github_bigger>},
      {"bencher", {}, without_options<bencher>},
  };
}

}  // namespace dnscachesim::cli
