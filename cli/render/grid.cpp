#include "cli/render/grid.h"

#include <algorithm>

#include "cli/base/text.h"

namespace dnscachesim::cli {

Grid::Grid(const Table& table) : title(printable(table.title)) {
  for (const Field& field : table.columns) {
    columns.push_back({printable(field.label), field.unit != Unit::kNone});
  }
  for (const Table::Row& source : table.rows) {
    Row& row = rows.emplace_back(Row{{}, source.emphasized});
    for (size_t i = 0; i < columns.size(); ++i) {
      row.cells.push_back(printable(show(source.cells[i], table.columns[i].unit)));
      columns[i].numeric |= source.cells[i].is_number();
    }
  }
}

Grid::Grid(const Facts& facts) : title(printable(facts.title)), columns(2) {
  // Values line up on the right unless one is a phrase, which would push the numbers far away.
  constexpr size_t kLongestFigure = 16;
  bool has_remarks = false;
  for (const Facts::Row& fact : facts.rows) {
    rows.push_back({{printable(fact.label), printable(show(fact.value, fact.unit))}});
    has_remarks |= !fact.remark.empty();
  }
  columns[1].numeric = cell_width(1) <= kLongestFigure;
  if (!has_remarks) return;
  for (size_t i = 0; i < rows.size(); ++i) rows[i].cells.push_back(printable(facts.rows[i].remark));
  const auto is_share = [](const Facts::Row& fact) { return fact.remark.ends_with('%'); };
  columns.push_back({"", std::ranges::all_of(facts.rows, is_share)});
}

Grid::Grid(const BarChart& chart) : title(printable(chart.title)), columns(1) {
  std::vector<std::string> names = part_names(chart);
  std::erase(names, "");
  for (const std::string& name : names) columns.push_back({printable(capitalized(name)), true});
  columns.push_back({names.empty() ? printable(chart.axis.label) : "Total", true});
  for (const BarChart::Bar& bar : chart.bars) {
    Row& row = rows.emplace_back(Row{{printable(bar.label)}});
    for (const std::string& name : names) {
      const auto part = std::ranges::find(bar.parts, name, &BarChart::Part::name);
      row.cells.push_back(
          show(part == bar.parts.end() ? Json() : Json(part->amount), chart.axis.unit));
    }
    row.cells.push_back(show(bar_total(bar), chart.axis.unit));
  }
}

bool Grid::has_headings() const {
  return std::ranges::any_of(columns, [](const Column& column) { return !column.heading.empty(); });
}

size_t Grid::cell_width(size_t column) const {
  size_t width = 0;
  for (const Row& row : rows) width = std::max(width, display_width(row.cells[column]));
  return width;
}

double bar_total(const BarChart::Bar& bar) {
  double total = 0;
  for (const BarChart::Part& part : bar.parts) total += part.amount;
  return total;
}

double bar_length(const BarChart::Bar& bar) {
  double length = 0;
  for (const BarChart::Part& part : bar.parts) length += std::max(part.amount, 0.0);
  return length;
}

std::vector<std::string> part_names(const BarChart& chart) {
  std::vector<std::string> names;
  for (const BarChart::Bar& bar : chart.bars) {
    for (const BarChart::Part& part : bar.parts) {
      if (std::ranges::find(names, part.name) == names.end()) names.push_back(part.name);
    }
  }
  return names;
}

}  // namespace dnscachesim::cli
