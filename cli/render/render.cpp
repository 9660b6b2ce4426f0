#include "cli/render/render.h"

#include "cli/report/json.h"

namespace dnscachesim::cli {
namespace {

std::string render_json(const Report& report) {
  return json_text(report.data());
}

}  // namespace

std::vector<Format> standard_formats() {
  return {
      {"table", {".txt"}, render_table},
      {"json", {".json"}, without_options<render_json>},
      {"csv", {".csv"}, without_options<render_csv>},
      {"markdown", {".md", ".markdown"}, without_options<render_markdown>},
      {"html", {".html", ".htm"}, without_options<render_html>},
  };
}

std::vector<Format> formats_with_image() {
  std::vector<Format> formats = standard_formats();
  formats.push_back({"svg", {".svg"}, without_options<render_image>});
  return formats;
}

std::vector<Format> formats_with_metrics() {
  std::vector<Format> formats = formats_with_image();
  formats.push_back({"prometheus", {".prom"}, without_options<render_prometheus>});
  return formats;
}

}  // namespace dnscachesim::cli
