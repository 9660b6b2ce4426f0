#include "cli/commands/fleet/sites_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/commands/fleet/site_result.h"
#include "cli/commands/fleet/spreadsheet.h"
#include "cli/options/options.h"
#include "cli/report/saved_result.h"
#include "formats/text/csv.h"

namespace dnscachesim::cli {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kUnlimited = cache::Capacity::kUnlimited;
constexpr size_t kLargestFile = 16 << 20;
constexpr std::string_view kRequired[] = {"site", "instances", "capacity", "input"};
constexpr std::string_view kOptional[] = {"overhead", "occupancy"};

std::string read_text(const std::string& path) {
  std::ifstream file(path == "-" ? "/dev/stdin" : path, std::ios::binary);
  std::string bytes;
  for (char block[4096]; file && bytes.size() <= kLargestFile;)
    bytes.append(block, file.read(block, sizeof block).gcount());
  if (bytes.size() > kLargestFile) throw std::runtime_error("too large to be a list of sites");
  if (!file.eof()) throw std::runtime_error(std::strerror(errno));
  return decoded_text(bytes);
}

std::string column_name(std::string_view heading) {
  return lower_case(trimmed(heading.substr(heading.starts_with('#') ? 1 : 0)));
}

std::vector<std::string> missing_columns(const SheetRow& row) {
  std::vector<std::string> missing;
  for (const std::string_view name : kRequired) {
    if (std::ranges::count(row.cells, name, column_name) == 0) missing.emplace_back(name);
  }
  return missing;
}

struct Sheet {
  char separator;
  SheetRow header;
  std::vector<SheetRow> rows;  // below the header
};

/// The header is the first row that has every required column, under any of the separators.
Sheet find_sheet(std::string_view text) {
  std::string fault = "no header row with the columns site, instances, capacity and input";
  size_t fewest_missing = std::size(kRequired) - 1;
  for (const char separator : formats::kSeparators) {
    const std::vector<SheetRow> rows = split_rows(text, separator);
    for (auto row = rows.begin(); row != rows.end(); ++row) {
      const std::vector<std::string> missing = missing_columns(*row);
      if (missing.empty()) return {separator, *row, {row + 1, rows.end()}};
      if (missing.size() >= fewest_missing) continue;
      fewest_missing = missing.size();
      fault =
          fmt::format("line {}: the header has no column {}", row->line, joined(missing, " or "));
    }
  }
  throw std::runtime_error(fault);
}

/// The folder's own name is never a pattern.
std::string input_from(const fs::path& folder, const std::string& cell) {
  const fs::path literal = folder / cell;
  std::error_code ignored;
  if (fs::exists(literal, ignored) || cell.find_first_of("*?[") == std::string::npos)
    return literal == "-" ? "./-" : literal.string();
  std::string escaped;
  for (const char c : folder.string()) escaped.append(std::strchr("*?[\\", c) ? 1 : 0, '\\') += c;
  return fs::path(escaped) / cell;
}

class RowReader {
 public:
  RowReader(const Sheet& sheet, fs::path folder) : sheet_(sheet), folder_(std::move(folder)) {
    for (size_t i = 0; i < sheet.header.cells.size(); ++i) {
      const std::string name = column_name(sheet.header.cells[i]);
      if (std::ranges::count(kRequired, name) + std::ranges::count(kOptional, name) == 0) {
        if (!name.empty()) ignored_columns.push_back(sheet.header.cells[i]);
      } else if (!columns_.emplace(name, i).second) {
        throw std::runtime_error(
            fmt::format("line {}: the column {} appears twice", sheet.header.line, name));
      }
    }
  }

  /// Comments, a header that comes again and a row of totals name no site.
  bool names_a_site(const SheetRow& row) const {
    if (row.has_open_quote) return true;
    const std::string name = lower_case(cell(row, "site"));
    const bool is_comment =
        row.cells.front().starts_with('#') && (columns_.at("site") == 0 || row.cells.size() == 1);
    const bool is_total = (name == "total" || name == "sum") && cell(row, "input").empty();
    return !is_comment && !is_total && !missing_columns(row).empty();
  }

  SiteRow read(const SheetRow& row) {
    check_shape(row);
    SiteRow site{.line = row.line, .name = std::string(required(row, "site"))};
    const auto [first, is_new] = lines_by_name_.emplace(lower_case(site.name), row.line);
    if (!is_new) {
      throw std::runtime_error(
          fmt::format("the site '{}' is on line {} already", site.name, first->second));
    }
    required(row, "instances");
    site.instances = *number(row, "instances", types::count(1, kMaxInstances).parse);
    site.overhead = number(row, "overhead", types::bytes().parse);
    site.occupancy = number<double>(row, "occupancy", parse_occupancy);
    site.input = input_from(folder_, std::string(required(row, "input")));
    if (is_saved_result(site.input)) site.saved = read_result(site.input);
    site.capacity = capacity(row, site);
    return site;
  }

  std::vector<std::string> ignored_columns;

 private:
  void check_shape(const SheetRow& row) const {
    if (row.has_open_quote) throw std::runtime_error("a quote is never closed");
    if (row.cells.size() <= sheet_.header.cells.size()) return;
    throw std::runtime_error(
        fmt::format("{} cells under {} headings; put quotes around a cell that holds a '{}'",
                    row.cells.size(), sheet_.header.cells.size(), sheet_.separator));
  }

  std::string_view cell(const SheetRow& row, const std::string& column) const {
    const auto found = columns_.find(column);
    if (found == columns_.end() || found->second >= row.cells.size()) return {};
    return row.cells[found->second];
  }

  std::string_view required(const SheetRow& row, const std::string& column) const {
    if (cell(row, column).empty()) throw std::runtime_error(column + " is empty");
    return cell(row, column);
  }

  template <typename T>
  std::optional<T> number(const SheetRow& row, const std::string& column,
                          const std::function<T(std::string_view)>& parse) const try {
    if (cell(row, column).empty()) return std::nullopt;
    return parse(plain_number(cell(row, column), sheet_.separator));
  } catch (const UsageError& error) {
    throw std::runtime_error(fmt::format("{}: {}", column, error.what()));
  }

  uint64_t capacity(const SheetRow& row, const SiteRow& site) const {
    const std::optional<uint64_t> given =
        lower_case(cell(row, "capacity")) == "unlimited"
            ? kUnlimited
            : number(row, "capacity", types::count(1, kUnlimited).parse);
    if (site.saved.is_null()) {
      if (!given) throw std::runtime_error("capacity is empty; give entries, or 'unlimited'");
      return *given;
    }
    const uint64_t saved = read_site_result(site.saved, site.input).capacity;
    if (given.value_or(saved) == saved) return saved;
    throw std::runtime_error(fmt::format(
        "{} was made with {}; leave capacity empty, or replay it again", site.input,
        saved == kUnlimited ? "no limit on entries" : fmt::format("capacity {}", saved)));
  }

  const Sheet& sheet_;
  fs::path folder_;
  std::map<std::string, size_t> columns_;
  std::map<std::string, size_t> lines_by_name_;
};

void read_rows(const std::string& path, SitesFile& file) {
  const Sheet sheet = find_sheet(read_text(path));
  const bool has_folder = path != "-" && path != "/dev/stdin" && fs::is_regular_file(path);
  RowReader reader(sheet, has_folder ? fs::path(path).parent_path() : fs::path());
  std::vector<std::string> faults;
  for (const SheetRow& row : sheet.rows) {
    try {
      if (reader.names_a_site(row)) file.rows.push_back(reader.read(row));
    } catch (const std::runtime_error& error) {
      faults.push_back(fmt::format("line {}: {}", row.line, error.what()));
    }
  }
  if (!faults.empty()) throw std::runtime_error(joined_briefly(faults, "; "));
  if (file.rows.empty()) throw std::runtime_error("it lists no sites");
  if (!reader.ignored_columns.empty()) {
    file.warnings.push_back(
        {"ignored_columns", fmt::format("{}: these columns are not used: {}", file.name,
                                        joined(reader.ignored_columns, ", "))});
  }
}

}  // namespace

SitesFile read_sites_file(const std::string& path) {
  SitesFile file{.name = path == "-" ? "standard input" : path};
  try {
    read_rows(path, file);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: {}", file.name, error.what()));
  }
  return file;
}

double parse_occupancy(std::string_view text) {
  const double share = parse_share(text);
  if (share == 0) throw UsageError(fmt::format("'{}' is not above 0%", text));
  return share;
}

}  // namespace dnscachesim::cli
