#include "cli/render/svg.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/base/text.h"
#include "cli/render/grid.h"
#include "cli/render/scale.h"

namespace dnscachesim::cli {
namespace {

constexpr size_t kSeriesClasses = 10;
constexpr int kPlotHeight = 250;
constexpr int kBarPitch = 40;
constexpr int kAxisHeight = 44;
constexpr size_t kMostDots = 40;        // a longer series is a bare line
constexpr size_t kWidestBarLabel = 36;  // in columns; it leaves room for the total on a phone

// The first seven colours are Okabe and Ito's, which colour-blind readers can tell apart. Lines
// differ in their dashes too.
constexpr std::string_view kStyle = R"(
:root{color-scheme:light dark;--page:#f6f7f9;--card:#fff;--ink:#1b1f24;--soft:#57606a;--rule:#dfe3e8;
--c0:#0072b2;--c1:#e69f00;--c2:#009e73;--c3:#cc79a7;--c4:#56b4e9;--c5:#d55e00;--c6:#c9b800;
--c7:#888;--c8:#332288;--c9:#882255}
@media (prefers-color-scheme:dark){:root{--page:#0f1216;--card:#181c22;--ink:#e6e9ed;--soft:#9aa4af;
--rule:#2f3640;--c0:#2f8fd0;--c4:#9ad6fa;--c6:#f0e442;--c8:#8f82e0;--c9:#b5487c}}
svg{overflow:visible;font:12px system-ui,-apple-system,"Segoe UI",Roboto,sans-serif}
text{fill:var(--soft)}.strong{fill:var(--ink)}
.grid{stroke:var(--rule)}.level{stroke:var(--soft);stroke-dasharray:2 3}
.line{fill:none;stroke:var(--c);stroke-width:2;stroke-dasharray:var(--d,none);stroke-linejoin:round;
vector-effect:non-scaling-stroke}
.dot,.bar{fill:var(--c)}.bar{stroke:var(--card)}
.mark{fill:none;stroke:var(--ink);stroke-width:2}
.halo{fill:var(--ink);font-weight:600;paint-order:stroke;stroke:var(--card);stroke-width:5;
stroke-linejoin:round}
.target{fill:transparent}.spot{outline:none}.tip{visibility:hidden;pointer-events:none}
.spot:hover .tip,.spot:focus .tip{visibility:visible}
svg:has(.spot:hover,.spot:focus) .aside{visibility:hidden}
.s0{--c:var(--c0)}.s1{--c:var(--c1);--d:7 3}.s2{--c:var(--c2);--d:2 2}.s3{--c:var(--c3);--d:9 3 2 3}
.s4{--c:var(--c4)}.s5{--c:var(--c5);--d:4 4}.s6{--c:var(--c6);--d:12 3}.s7{--c:var(--c7);--d:2 4}
.s8{--c:var(--c8);--d:6 2 2 2}.s9{--c:var(--c9)}
)";

std::string as_position(double share) {
  return fmt::format("{:.2f}%", 100 * share);
}

/// Keeps a label that is near an edge inside the chart.
std::string_view anchor_at(double x) {
  if (x < 0.3) return "start";
  return x > 0.7 ? "end" : "middle";
}

std::string axis_title(const std::string& label, Unit unit) {
  const bool is_size = unit_name(unit) == "bytes";
  const bool is_stated = lower_case(label).find("byte") != std::string::npos;
  if (is_size && !is_stated) return label + ", bytes";
  return unit == Unit::kShare ? label + ", %" : label;
}

/// Ticks below the plot, and the title below them. A narrow page hides the `minor` ticks.
std::string x_axis(const Scale& scale, Unit unit, const std::string& title, bool with_grid) {
  constexpr size_t kTicksOnPhone = 4;
  constexpr size_t kLongestCentredTick = 7;
  const size_t stride = (scale.ticks().size() + kTicksOnPhone - 1) / kTicksOnPhone;
  std::string svg = R"(<line class="grid" x2="100%" y1="100%" y2="100%"/>)";
  size_t index = 0;
  for (const double tick : scale.ticks()) {
    const std::string x = as_position(scale.position(tick));
    svg += fmt::format(R"(<line class="grid" x1="{0}" x2="{0}" y1="{1}" y2="101.5%"/>)", x,
                       with_grid ? "0" : "100%");
    const std::string label = show_brief(tick, unit);
    const bool overhangs = scale.position(tick) > 0.95 && label.size() > kLongestCentredTick;
    svg +=
        fmt::format(R"(<text class="{}" x="{}" y="100%" dy="19" {}>{}</text>)",
                    index++ % stride == 0 ? "major" : "minor", x,
                    overhangs ? R"(dx="22" text-anchor="end")" : R"(text-anchor="middle")", label);
  }
  return svg + fmt::format(R"(<text x="50%" y="100%" dy="39" text-anchor="middle">{}</text>)",
                           markup_text(title));
}

std::string y_axis(const Scale& scale, const Field& field) {
  std::string svg;
  for (const double tick : scale.ticks()) {
    svg += fmt::format(R"(<line class="grid" x2="100%" y1="{0}" y2="{0}"/>)"
                       R"(<text x="-8" y="{0}" dy="4" text-anchor="end">{1}</text>)",
                       as_position(1 - scale.position(tick)), show_brief(tick, field.unit));
  }
  return svg + fmt::format(R"(<text class="aside" x="-48" y="-16">{}</text>)",
                           markup_text(axis_title(field.label, field.unit)));
}

std::string circle(std::string_view classes, Point at, int radius) {
  return fmt::format(R"(<circle class="{}" cx="{}" cy="{}" r="{}"/>)", classes, as_position(at.x),
                     as_position(1 - at.y), radius);
}

/// A label `offset` pixels below a point.
std::string label_near(std::string_view classes, Point at, int offset, std::string_view text) {
  return fmt::format(R"(<text class="halo {}" x="{}" y="{}" dy="{}" text-anchor="{}">{}</text>)",
                     classes, as_position(at.x), as_position(1 - at.y), offset, anchor_at(at.x),
                     markup_text(text));
}

std::string series_line(const LineChart::Series& series, size_t index, const Axes& axes) {
  std::string points;
  std::string dots;
  for (const Point& point : series.points) {
    const Point at = axes.position(point);
    points += fmt::format("{:.2f},{:.2f} ", 100 * at.x, 100 * (1 - at.y));
    if (series.points.size() <= kMostDots) dots += circle("dot", at, 3);
  }
  return fmt::format(R"(<g class="s{}"><svg viewBox="0 0 100 100" preserveAspectRatio="none">)"
                     R"(<polyline class="line" points="{}"/></svg>{}</g>)",
                     index % kSeriesClasses, points, dots);
}

/// What shows a point's values under the pointer, or when it is touched.
std::string hover_spots(const LineChart& chart, const LineChart::Series& series, const Axes& axes) {
  const std::string& name = chart.series.size() > 1 ? series.name : chart.y.label;
  std::string svg;
  for (const Point& point : series.points) {
    const Point at = axes.position(point);
    const std::string y = fmt::format("{}: {}", name, show(point.y, chart.y.unit));
    const std::string x = fmt::format("{}: {}", chart.x.label, show(point.x, chart.x.unit));
    svg += fmt::format(R"(<g class="spot" tabindex="-1"><title>{}, {}</title>{}{}{}{}</g>)",
                       markup_text(y), markup_text(x), circle("target", at, 10),
                       circle("tip mark", at, 5), label_near("tip", at, -26, y),
                       label_near("tip", at, -11, x));
  }
  return svg + '\n';
}

std::string line_symbol(std::string_view classes) {
  return fmt::format(R"(<line class="{}" x2="22" y1="7" y2="7"/>)", classes);
}

std::string bar_part(const BarChart::Part& part, size_t colour, double from, double to, int top,
                     Unit unit) {
  const std::string value =
      markup_text(part.name.empty() ? "" : part.name + ": ") + show(part.amount, unit);
  return fmt::format(
      R"(<g class="spot s{0}" tabindex="-1"><title>{1}</title>)"
      R"(<rect class="bar" x="{2}" y="{3}" width="{4}" height="16"/>)"
      R"(<text class="halo tip" x="100%" y="{3}" dy="-5" text-anchor="end">{1}</text></g>)",
      colour % kSeriesClasses, value, as_position(from), top, as_position(to - from));
}

}  // namespace

std::string markup_text(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'";
  constexpr std::string_view kEntities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string result;
  for (const char c : printable(text)) {
    const size_t index = kSpecial.find(c);
    result += index == std::string_view::npos ? std::string_view(&c, 1) : kEntities[index];
  }
  return result;
}

std::string_view chart_style() {
  return kStyle;
}

Drawing draw_in_svg(const LineChart& chart) {
  const Axes axes(chart, 7, 5);
  Drawing drawing{.height = kPlotHeight,
                  .left_margin = 56,
                  .right_margin = 18,
                  .top_margin = 36,
                  .bottom_margin = kAxisHeight};
  std::string& svg = drawing.elements;
  svg = y_axis(axes.y, chart.y) + x_axis(axes.x, chart.x.unit, x_axis_title(chart), true) + '\n';
  for (size_t i = 0; i < chart.series.size(); ++i) {
    svg += series_line(chart.series[i], i, axes) + '\n';
    if (chart.series.size() == 1 && !chart.level) break;
    drawing.legend.push_back(
        {line_symbol(fmt::format("line s{}", i % kSeriesClasses)), chart.series[i].name});
  }
  if (chart.level) {
    svg += fmt::format(R"(<line class="level" x2="100%" y1="{0}" y2="{0}"/>)",
                       as_position(1 - axes.y.position(chart.level->y)));
    drawing.legend.push_back({line_symbol("level"), chart.level->label});
  }
  if (chart.mark) {
    const Point at = axes.position(chart.mark->point);
    const bool under_title = at.x < 0.3 && at.y > 0.9;
    svg +=
        circle("mark", at, 7) + label_near("aside", at, under_title ? 24 : -14, chart.mark->label);
  }
  for (const LineChart::Series& series : chart.series) svg += hover_spots(chart, series, axes);
  return drawing;
}

Drawing draw_in_svg(const BarChart& chart) {
  const std::vector<std::string> names = part_names(chart);
  const Unit unit = chart.axis.unit;
  double longest = 0;
  for (const BarChart::Bar& bar : chart.bars) longest = std::max(longest, bar_length(bar));
  const Scale scale = Scale::exact(0, longest > 0 ? longest : 1, unit, 7);

  Drawing drawing{.left_margin = 10, .right_margin = 22, .bottom_margin = kAxisHeight};
  std::string& svg = drawing.elements;
  svg = x_axis(scale, unit, axis_title(chart.axis.label, unit), false) + '\n';
  for (const BarChart::Bar& bar : chart.bars) {
    const int top = drawing.height + 18;
    svg +=
        fmt::format(R"(<text class="strong" y="{0}" dy="-5">{1}</text>)"
                    R"(<text class="aside" x="100%" y="{0}" dy="-5" text-anchor="end">{2}</text>)",
                    top, markup_text(shortened(printable(bar.label), kWidestBarLabel)),
                    show(bar_total(bar), unit));
    double sum = 0;
    for (const BarChart::Part& part : bar.parts) {
      if (part.amount <= 0) continue;
      const size_t colour = std::ranges::find(names, part.name) - names.begin();
      svg +=
          bar_part(part, colour, scale.position(sum), scale.position(sum + part.amount), top, unit);
      sum += part.amount;
    }
    svg += '\n';
    drawing.height += kBarPitch;
  }
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) continue;
    drawing.legend.push_back(
        {fmt::format(R"(<rect class="bar s{}" x="6" width="16" height="14"/>)", i % kSeriesClasses),
         names[i]});
  }
  return drawing;
}

}  // namespace dnscachesim::cli
