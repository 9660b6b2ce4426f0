#include "cli/render/text_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/base/text.h"
#include "cli/render/grid.h"
#include "cli/render/scale.h"

namespace dnscachesim::cli {
namespace {

constexpr size_t kPlotRows = 7;
constexpr size_t kWidestPlot = 64;
constexpr size_t kWidestBar = 40;
constexpr Style kColours[] = {Style::kBlue,    Style::kYellow, Style::kGreen,
                              Style::kMagenta, Style::kCyan,   Style::kRed};
/// Series and parts differ in shape too, for a terminal with no colour.
constexpr std::string_view kMarkers[] = {"o", "x", "+", "*", "#", "%", "=", "@", "&", "~"};
constexpr std::string_view kFills[] = {"█", "▒", "▓", "░", "▚", "▄", "▀"};
constexpr std::string_view kMark = "◆";
constexpr std::string_view kLevel = "╌";
constexpr char32_t kBlankBraille = 0x2800;  // the low eight bits are its dots

template <size_t kSize>
std::string glyph(const std::string_view (&glyphs)[kSize], size_t index, const Terminal& terminal) {
  return terminal.styled(glyphs[index % kSize], kColours[index % std::size(kColours)]);
}

size_t nearest(double share, size_t steps) {
  return static_cast<size_t>(std::lround(std::clamp(share, 0.0, 1.0) * (double(steps) - 1)));
}

/// Character cells, each either a glyph or two by four Braille dots. Positions run from 0 to 1,
/// rightwards and upwards.
class Canvas {
 public:
  explicit Canvas(size_t columns) : columns_(columns), cells_(columns * kPlotRows) {}

  void put(Point at, std::string text) { cell_at(at).glyph = std::move(text); }

  void rule(double y) {
    for (size_t i = 0; i < columns_; ++i) cells_[row_of(y) * columns_ + i].on_level = true;
  }

  void line(Point from, Point to, size_t series) {
    constexpr uint8_t kDots[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    const size_t steps = 4 * columns_;
    for (size_t step = 0; step <= steps; ++step) {
      const double t = double(step) / double(steps);
      const Point at{std::lerp(from.x, to.x, t), std::lerp(from.y, to.y, t)};
      Cell& cell = cell_at(at);
      cell.dots |= kDots[nearest(1 - at.y, 4 * kPlotRows) % 4][nearest(at.x, 2 * columns_) % 2];
      cell.series = series;
    }
  }

  static size_t row_of(double y) { return nearest(1 - y, 4 * kPlotRows) / 4; }

  std::string row(size_t index, const Terminal& terminal) const {
    std::string text;
    for (size_t i = 0; i < columns_; ++i) text += cells_[index * columns_ + i].text(terminal);
    return text.erase(text.find_last_not_of(' ') + 1);
  }

 private:
  struct Cell {
    std::string text(const Terminal& terminal) const {
      if (!glyph.empty()) return glyph;
      if (dots == 0) return on_level ? terminal.styled(kLevel, Style::kDim) : " ";
      const std::string braille = as_utf8(kBlankBraille + dots);
      return terminal.styled(braille, kColours[series % std::size(kColours)]);
    }

    std::string glyph;
    size_t series = 0;
    uint8_t dots = 0;
    bool on_level = false;
  };

  Cell& cell_at(Point at) {
    return cells_[row_of(at.y) * columns_ + nearest(at.x, 2 * columns_) / 2];
  }

  size_t columns_;
  std::vector<Cell> cells_;
};

Canvas plot(const LineChart& chart, const Axes& axes, size_t columns, const Terminal& terminal) {
  Canvas canvas(columns);
  if (chart.level) canvas.rule(axes.y.position(chart.level->y));
  for (size_t series = chart.series.size(); series-- > 0;) {  // the first is drawn on top
    const std::vector<Point>& points = chart.series[series].points;
    for (size_t i = 0; i < points.size(); ++i) {
      const Point here = axes.position(points[i]);
      canvas.line(axes.position(points[i == 0 ? 0 : i - 1]), here, series);
      if (chart.series.size() > 1) canvas.put(here, glyph(kMarkers, series, terminal));
    }
  }
  if (chart.mark)
    canvas.put(axes.position(chart.mark->point), terminal.styled(kMark, Style::kBold));
  return canvas;
}

/// The axis, and under it those of its ticks' labels that do not touch.
std::pair<std::string, std::string> x_axis(const Scale& scale, Unit unit, size_t columns) {
  std::vector<std::string> axis(columns, "─");
  std::string labels;
  for (const double tick : scale.ticks()) {
    const size_t column = nearest(scale.position(tick), 2 * columns) / 2;
    const std::string label = show_brief(tick, unit);
    const size_t start = column - std::min(column, display_width(label) / 2);
    if (!labels.empty() && start < display_width(labels) + 2) continue;
    labels = padded_right(labels, start) + label;
    axis[column] = "┬";
  }
  return {joined(axis, ""), labels};
}

/// Puts `items`, each a one-column glyph and a name, on as few lines as they fit.
void add_legend(const std::vector<std::pair<std::string, std::string>>& items, size_t indent,
                size_t width, std::vector<std::string>& lines) {
  size_t used = width;
  for (const auto& [symbol, name] : items) {
    const std::string text = printable(name);
    const size_t needed = display_width(text) + 4;
    if (used + needed > width) {
      lines.push_back(repeated(" ", indent));
      used = indent;
    } else {
      lines.back() += "  ";
    }
    lines.back() += symbol.empty() ? text : fmt::format("{} {}", symbol, text);
    used += needed;
  }
}

}  // namespace

std::vector<std::string> draw_in_text(const LineChart& chart, const Terminal& terminal) {
  const Axes axes(chart, 6, 3);
  std::vector<std::string> labels(kPlotRows);
  size_t label_width = 0;
  for (const double tick : axes.y.ticks()) {
    std::string& label = labels[Canvas::row_of(axes.y.position(tick))];
    label = show_brief(tick, chart.y.unit);
    label_width = std::max(label_width, display_width(label) + 2);
  }
  const size_t columns =
      std::min(kWidestPlot, terminal.width - std::min<size_t>(label_width, 24) - 8);
  const Canvas canvas = plot(chart, axes, columns, terminal);

  std::vector<std::string> lines;
  for (size_t row = 0; row < kPlotRows; ++row) {
    lines.push_back(padded_left(labels[row], label_width) + (labels[row].empty() ? " │" : " ┤") +
                    canvas.row(row, terminal));
  }
  const auto [axis, ticks] = x_axis(axes.x, chart.x.unit, columns);
  lines.push_back(repeated(" ", label_width) + " └" + axis);
  lines.push_back(repeated(" ", label_width + 2) + ticks);

  std::vector<std::pair<std::string, std::string>> legend = {{"", x_axis_title(chart)}};
  for (size_t i = 0; chart.series.size() > 1 && i < chart.series.size(); ++i) {
    legend.emplace_back(glyph(kMarkers, i, terminal), chart.series[i].name);
  }
  if (chart.mark) legend.emplace_back(kMark, chart.mark->label);
  if (chart.level) legend.emplace_back(kLevel, chart.level->label);
  add_legend(legend, label_width + 2, terminal.width, lines);
  return lines;
}

std::vector<std::string> draw_in_text(const BarChart& chart, const Terminal& terminal) {
  const Grid grid(chart);
  const std::vector<std::string> names = part_names(chart);
  const size_t label_width = grid.cell_width(0);
  const size_t total_width = grid.cell_width(grid.columns.size() - 1);
  const size_t taken = std::min(label_width + total_width + 6, terminal.width - 10);
  const auto room = static_cast<double>(std::min(kWidestBar, terminal.width - taken));
  double longest = 0;
  for (const BarChart::Bar& bar : chart.bars) longest = std::max(longest, bar_length(bar));

  std::vector<std::string> lines;
  for (size_t i = 0; i < chart.bars.size(); ++i) {
    std::string line =
        fmt::format("  {}  {}", padded_right(grid.rows[i].cells.front(), label_width),
                    padded_left(grid.rows[i].cells.back(), total_width));
    double sum = 0;
    long drawn = 0;
    for (const BarChart::Part& part : chart.bars[i].parts) {
      if (part.amount <= 0) continue;
      sum += part.amount;
      const std::string fill =
          glyph(kFills, std::ranges::find(names, part.name) - names.begin(), terminal);
      for (; drawn < std::lround(room * sum / longest); ++drawn) {
        line += drawn == 0 ? "  " + fill : fill;
      }
    }
    lines.push_back(std::move(line));
  }
  std::vector<std::pair<std::string, std::string>> legend;
  for (size_t i = 0; i < names.size(); ++i) {
    if (!names[i].empty()) legend.emplace_back(glyph(kFills, i, terminal), names[i]);
  }
  add_legend(legend, 2, terminal.width, lines);
  return lines;
}

}  // namespace dnscachesim::cli
