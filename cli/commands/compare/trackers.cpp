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

std::optional<Spread> spread_of(const Json& metric) {
  std::vector<double> samples;
  for (const Json& sample : value_at(metric, "new_samples")) {
    samples.push_back(sample.get<double>());
  }
  if (samples.size() < 2) return std::nullopt;
  return Spread{std::ranges::min(samples), std::ranges::max(samples)};
}

/// The metric's path, led by its command, so that one tracker can follow all three commands.
std::string full_name(const Report& report, const Json& metric) {
  const std::string prefix = text_at(report.data(), "comparison.command") + ".";
  const std::string& path = text_at(metric, "metric");
  return path.starts_with(prefix) ? path : prefix + path;
}

/// github-action-benchmark takes one better direction for a whole file.
std::string github_action(const Report& report, std::string_view better) {
  Json entries = Json::array();
  for (const Json& metric : value_at(report.data(), "metrics")) {
    if (text_at(metric, "better") != better || value_at(metric, "new").is_null()) continue;
    Json& entry = entries.emplace_back();
    entry["name"] = full_name(report, metric);
    entry["unit"] = text_at(metric, "unit").empty() ? "count" : text_at(metric, "unit");
    entry["value"] = value_at(metric, "new");
    if (const auto spread = spread_of(metric)) {
      entry["range"] = fmt::format("± {:.4g}", (spread->most - spread->least) / 2);
    }
  }
  return json_text(entries);
}

std::string github_smaller(const Report& report) {
  return github_action(report, "lower");
}

std::string github_bigger(const Report& report) {
  return github_action(report, "higher");
}

/// Bencher Metric Format: benchmarks, each with measures, each with a value and its bounds.
std::string bencher(const Report& report) {
  Json benchmarks = Json::object();
  for (const Json& metric : value_at(report.data(), "metrics")) {
    if (text_at(metric, "better") == "neither" || value_at(metric, "new").is_null()) continue;
    const std::string name = full_name(report, metric);
    const size_t dot = name.rfind('.');
    std::string slug = name.substr(dot + 1);
    std::ranges::replace(slug, '_', '-');
    Json& measure = benchmarks[name.substr(0, dot)][slug];
    measure["value"] = value_at(metric, "new");
    if (const auto spread = spread_of(metric)) {
      measure["lower_value"] = spread->least;
      measure["upper_value"] = spread->most;
    }
  }
  return json_text(benchmarks);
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
