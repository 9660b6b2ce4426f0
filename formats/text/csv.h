// Rows of CSV (RFC 4180) with any separator, through libcsv.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

struct csv_parser;

namespace dnscachesim::formats {

/// Those that spreadsheets and databases write.
constexpr std::string_view kSeparators = ",\t;|";

class CsvReader {
 public:
  /// Without quotes and the blanks around them. They last until the next call.
  using Cells = std::span<const std::string_view>;

  explicit CsvReader(char separator);

  /// Takes the first row off `text`, with its line end. Inside quotes, that ends no row.
  Cells take_row(std::string_view& text);
  Cells split(std::string_view line) { return take_row(line); }
  /// Whether the last row ended inside quotes.
  bool has_open_quote() const { return has_open_quote_; }

 private:
  static void add_cell(void* text, size_t size, void* reader);

  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
  std::vector<char> text_;  // of the cells, which never outgrow their row
  size_t text_used_ = 0;
  std::vector<std::string_view> cells_;
  bool has_open_quote_ = false;
};

}  // namespace dnscachesim::formats
