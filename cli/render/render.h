// A report as text, in each output format.
#pragma once

#include <functional>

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
  std::function<std::string(const Report&, const RenderOptions&)> render;
};

/// The formats of every command. The first is the default.
std::vector<Format> standard_formats();

std::string render_table(const Report& report, const RenderOptions& options);
std::string render_csv(const Report& report);
std::string render_markdown(const Report& report);
std::string render_html(const Report& report);

}  // namespace dnscachesim::cli
