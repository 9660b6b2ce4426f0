// RFC 4180, with values in base units.
#include <fmt/format.h>

#include "cli/base/text.h"
#include "cli/render/render.h"
#include "cli/report/metrics.h"

namespace dnscachesim::cli {
namespace {

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. Cells
/// are quoted for semicolons too, which are the separator in many locales.
std::string text_cell(std::string_view raw) {
  std::string text = printable(raw);
  if (trimmed(text).find_first_of("=+-@") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string cell(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_boolean()) return value.get<bool>() ? "true" : "false";
  if (value.is_number_unsigned()) return std::to_string(value.get<uint64_t>());
  return value.is_number() ? fmt::format("{}", value.get<double>()) : text_cell(show(value));
}

/// Every row of a partial result says so, as there is nowhere else to.
std::string from_table(const Table& table, bool partial) {
  std::vector<std::string> cells;
  for (const Field& column : table.columns) cells.push_back(text_cell(column.key));
  std::string csv = joined(cells, ",") + (partial ? ",partial\n" : "\n");
  for (const Table::Row& row : table.rows) {
    cells.clear();
    for (const Json& value : row.cells) cells.push_back(cell(value));
    csv += joined(cells, ",") + (partial ? ",true\n" : "\n");
  }
  return csv;
}

void append_leaves(const Json& value, const std::string& path, std::string& csv) {
  if (value.is_primitive()) {
    const std::string_view unit = value.is_number() ? unit_name(unit_of(path)) : "";
    csv += fmt::format("{},{},{}\n", text_cell(path), cell(value), unit);
    return;
  }
  for (const auto& [key, member] : value.items()) {
    append_leaves(member, path.empty() ? key : fmt::format("{}.{}", path, key), csv);
  }
}

}  // namespace

std::string render_csv(const Report& report) {
  if (const auto& table = report.csv()) return from_table(*table, report.partial());
  std::string csv = "metric,value,unit\n";
  append_leaves(report.data(), "", csv);
  return csv;
}

}  // namespace dnscachesim::cli
