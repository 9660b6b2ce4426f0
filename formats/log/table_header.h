// Which column of a CSV or TSV table holds what.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace dnscachesim::formats::log {

enum class TableColumn : uint8_t {
  kTime,
  kDate,
  kName,
  kType,
  kTtl,
  kClass,
  kRcode,
  kClient,
  kWait,
  kQr
};

class TableHeader {
 public:
  /// From a row of column names that has a time, a name and a type. Throws `Ambiguous` if it names
  /// one of them twice.
  static std::optional<TableHeader> from_names(std::string_view line);
  /// For a table with no header, from a row that reads: time, name, type and perhaps TTL.
  static std::optional<TableHeader> from_row(std::string_view line);
  /// Why a row with two of the three names is no header. Empty for any other line.
  static std::string explain(std::string_view line);

  char separator() const { return separator_; }
  /// What a time is multiplied by to give seconds, if its column's name has a unit.
  std::optional<double> time_unit() const { return time_unit_; }
  /// The same for a wait.
  double wait_unit() const { return wait_unit_; }
  bool has(TableColumn column) const { return position(column) != kAbsent; }
  /// KeyHistory every row's end if there is no such column.
  size_t position(TableColumn column) const { return positions_[static_cast<size_t>(column)]; }

 private:
  static constexpr size_t kAbsent = SIZE_MAX;

  explicit TableHeader(char separator) : separator_(separator) { positions_.fill(kAbsent); }
  static TableHeader best_reading(std::string_view line);
  void read_names(std::string_view line);
  int required_found() const;

  char separator_;
  std::array<size_t, static_cast<size_t>(TableColumn::kQr) + 1> positions_{};
  std::optional<double> time_unit_;
  double wait_unit_ = 1;
  std::string repeated_name_;
};

}  // namespace dnscachesim::formats::log
