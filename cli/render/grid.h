// The blocks that have rows and columns, as the cells that people read.
#pragma once

#include "cli/report/blocks.h"

namespace dnscachesim::cli {

struct Grid {
  struct Column {
    std::string heading;
    bool numeric = false;
  };
  struct Row {
    std::vector<std::string> cells;
    bool emphasized = false;
  };

  explicit Grid(const Table& table);
  explicit Grid(const Facts& facts);
  explicit Grid(const BarChart& chart);

  bool has_headings() const;
  /// The width of a column's widest cell, its heading aside.
  size_t cell_width(size_t column) const;

  std::string title;
  std::vector<Column> columns;
  std::vector<Row> rows;
};

double bar_total(const BarChart::Bar& bar);
/// What is drawn of a bar: its parts above zero.
double bar_length(const BarChart::Bar& bar);
/// The names of a chart's parts, in order of first appearance. One empty name if none is stacked.
std::vector<std::string> part_names(const BarChart& chart);

}  // namespace dnscachesim::cli
