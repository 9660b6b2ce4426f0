// Which column of a CSV or TSV table holds what.
#pragma once

#include <array>

#include "formats/log/table/columns.h"
#include "formats/reader.h"
#include "formats/text/csv.h"

namespace dnscachesim::formats::log {

class TableHeader {
 public:
  /// From a row of headings, or from a first row of data; and from `--columns`. Empty unless that
  /// gives a time, a name and a type. Throws `Ambiguous` if two columns have one heading.
  static std::optional<TableHeader> find(std::string_view line, const ReadOptions& options);
  /// Why `line` nearly is the start of a table. Empty for any other line.
  static std::string explain(std::string_view line, const ReadOptions& options);

  /// Whether it was found in a row of headings.
  bool has_headings() const { return has_headings_; }
  char separator() const { return separator_; }
  size_t width() const { return width_; }
  /// Whether each row is a packet, as in tshark's exports.
  bool lists_packets() const { return is_tsharks_ || has(Column::kSource); }
  /// Says which column was taken where several could be meant. Empty if there was no choice.
  std::string doubt() const;

  bool has(Column column) const { return place(column).position != kAbsent; }
  /// Empty if the column was not found by its heading.
  const std::string& heading(Column column) const { return place(column).heading; }
  bool is_last(Column column) const { return has(column) && place(column).position + 1 == width_; }
  std::optional<double> unit(Column column) const { return place(column).unit; }
  /// Empty if there is no such column, or the row is short.
  std::string_view cell(CsvReader::Cells row, Column column) const {
    const Place& at = place(column);
    if (at.position < row.size() && !row[at.position].empty()) return row[at.position];
    return at.alternative < row.size() ? row[at.alternative] : std::string_view();
  }

 private:
  static constexpr size_t kAbsent = SIZE_MAX;

  struct Place {
    size_t position = kAbsent;
    size_t alternative = kAbsent;
    std::optional<double> unit;
    size_t rank = 0;
    std::string heading;
    std::string rival;  // another heading that could be meant
    bool is_repeated = false;
  };

  TableHeader(CsvReader::Cells cells, char separator, const ReadOptions& options);
  static std::vector<TableHeader> readings(std::string_view line, const ReadOptions& options);

  void read_heading(std::string_view heading, size_t position);
  void apply_choices(CsvReader::Cells cells, const ReadOptions& options);
  void assume_usual_order(CsvReader::Cells cells);
  int required_found() const;
  bool is_data(CsvReader::Cells cells) const;

  Place& place(Column column) { return places_[static_cast<size_t>(column)]; }
  const Place& place(Column column) const { return places_[static_cast<size_t>(column)]; }

  char separator_;
  size_t width_;
  std::array<Place, kColumnCount> places_;
  std::string missing_heading_;  // one that `--columns` names
  bool has_headings_ = false;
  bool is_usable_ = false;
  bool is_tsharks_ = false;
};

}  // namespace dnscachesim::formats::log
