// Charts as SVG. Positions are percentages and text keeps its size, so a chart fits any width.
#pragma once

#include "cli/report/blocks.h"

namespace dnscachesim::cli {

/// `text` as character data or an attribute's value, in HTML or XML.
std::string markup_text(std::string_view text);

/// The rules for the classes that charts use, and the colours of both themes.
std::string_view chart_style();

struct LegendEntry {
  static constexpr int kSymbolWidth = 26;
  static constexpr int kSymbolHeight = 14;

  std::string symbol;  ///< SVG elements
  std::string name;    ///< plain text
};

/// A plot area. Its labels lie outside it, within the margins.
struct Drawing {
  std::string elements;
  int height = 0;
  int left_margin = 0;
  int right_margin = 0;
  int top_margin = 0;
  int bottom_margin = 0;
  std::vector<LegendEntry> legend;
};

Drawing draw_in_svg(const LineChart& chart);
Drawing draw_in_svg(const BarChart& chart);

}  // namespace dnscachesim::cli
