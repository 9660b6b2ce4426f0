// A report as text, in each output format.
#pragma once

#include "cli/report/report.h"
#include "cli/system/terminal.h"

namespace dnscachesim::cli {

struct RenderOptions {
  Terminal terminal;
  bool details = false;
};

struct Format {
  std::string name;
  std::vector<std::string> extensions;  ///< with their dots, for `--export`
  std::string (*render)(const Report&, const RenderOptions&);
};

template <std::string (*Render)(const Report&)>
std::string without_options(const Report& report, const RenderOptions& /*options*/) {
  return Render(report);
}

/// The formats of every command. The first is the default.
std::vector<Format> standard_formats();
/// Those and `svg`, for a command whose report has a line chart.
std::vector<Format> formats_with_image();
/// Those and `prometheus`, for a command that simulates caches.
std::vector<Format> formats_with_metrics();

std::string render_table(const Report& report, const RenderOptions& options);
std::string render_csv(const Report& report);
std::string render_markdown(const Report& report);
std::string render_html(const Report& report);
std::string render_image(const Report& report);
std::string render_prometheus(const Report& report);

}  // namespace dnscachesim::cli
