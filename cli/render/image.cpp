// A report's first line chart, as an SVG file for a slide or a wiki.
#include <fmt/format.h>

#include <stdexcept>

#include "cli/base/text.h"
#include "cli/render/render.h"
#include "cli/render/svg.h"

namespace dnscachesim::cli {
namespace {

constexpr int kWidth = 760;
constexpr int kPadding = 18;
constexpr int kTitleHeight = 38;
constexpr int kLegendPitch = 20;
constexpr int kLetterWidth = 7;  // generous for 12 px text

const LineChart& first_line_chart(const Report& report) {
  for (const Block& block : report.blocks()) {
    if (const auto* chart = std::get_if<LineChart>(&block.content)) return *chart;
  }
  throw std::runtime_error("this report has no chart to write as SVG");
}

/// Lays the entries out from `bottom` down, and moves `bottom` past them.
std::string legend(const std::vector<LegendEntry>& entries, int& bottom) {
  std::string svg;
  int x = kWidth;
  for (const LegendEntry& entry : entries) {
    const int width = LegendEntry::kSymbolWidth + kPadding +
                      kLetterWidth * static_cast<int>(display_width(printable(entry.name)));
    if (x + width > kWidth) {
      x = kPadding;
      bottom += kLegendPitch;
    }
    svg +=
        fmt::format(R"svg(<g transform="translate({} {})">{}<text x="{}" y="11">{}</text></g>)svg",
                    x, bottom - LegendEntry::kSymbolHeight, entry.symbol, LegendEntry::kSymbolWidth,
                    markup_text(entry.name));
    x += width;
  }
  return svg;
}

}  // namespace

std::string render_image(const Report& report) {
  const LineChart& chart = first_line_chart(report);
  const Drawing drawing = draw_in_svg(chart);
  const int left = kPadding + drawing.left_margin;
  const int top = kTitleHeight + drawing.top_margin;
  int bottom = top + drawing.height + drawing.bottom_margin;
  const std::string entries = legend(drawing.legend, bottom);
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">
<style>{2}</style>
<rect width="100%" height="100%" rx="8" style="fill:var(--card);"/>
<text class="strong" x="{3}" y="28" font-size="15" font-weight="600">{4}</text>
<svg x="{5}" y="{6}" width="{7}" height="{8}">{9}</svg>
{10}
</svg>
)",
      kWidth, bottom + kPadding, chart_style(), kPadding,
      markup_text(chart.title + (report.partial() ? " (partial)" : "")), left, top,
      kWidth - left - drawing.right_margin - kPadding, drawing.height, drawing.elements, entries);
}

}  // namespace dnscachesim::cli
