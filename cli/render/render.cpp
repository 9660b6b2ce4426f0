#include "cli/render/render.h"

#include "cli/report/json.h"

namespace dnscachesim::cli {

std::vector<Format> standard_formats() {
  const auto plain = [](std::string (*render)(const Report&)) {
    return [render](const Report& report, const RenderOptions&) { return render(report); };
  };
  return {
      {"table", {".txt"}, render_table},
      {"json", {".json"}, plain([](const Report& report) { return to_json(report.data()); })},
      {"csv", {".csv"}, plain(render_csv)},
      {"markdown", {".md", ".markdown"}, plain(render_markdown)},
  };
}

}  // namespace dnscachesim::cli
