// What the sqlite3 program prints of Pi-hole's table `queries`, with or without a header:
//
//   1|1773482401|1|2|a.example|192.0.2.1|192.0.2.53
#include "formats/log/parser.h"
#include "formats/log/parsers/pihole_row.h"
#include "formats/text/csv.h"

namespace dnscachesim::formats::log {
namespace {

bool looks_like_row(CsvReader::Cells cells) {
  constexpr double kPiholesFirstYear = 1.4e9;
  return cells.size() >= 7 && to_number<uint64_t>(cells[0]) &&
         to_number<double>(cells[1]) > kPiholesFirstYear && to_number<uint32_t>(cells[2]) &&
         to_number<uint8_t>(cells[3]) && (parse_address(cells[5]) || to_number<uint32_t>(cells[5]));
}

class PiholeExportParser final : public Parser {
 public:
  bool parse(const Line& line, Output& output) override {
    // Naming the column of types asks for a plain table, with IANA's.
    if (!rows_ && (output.options().columns.contains("type") || !find_columns(line.message)))
      return false;
    const CsvReader::Cells cells = csv_.split(line.message);
    if (std::ranges::count(cells, "") + 2 >= std::ssize(cells)) return false;  // a note, or a total
    if (rows_->is_in_words(cells)) {
      if (PiholeRows::under(cells)) return true;
      if (!has_rows_) return false;
    }
    has_rows_ = true;
    rows_->read(cells, output);
    return true;
  }

  bool has_header() const override { return has_header_; }

 private:
  bool find_columns(std::string_view text) {
    for (const char separator : kSeparators) {
      if (!contains(text, separator)) continue;
      csv_ = CsvReader(separator);
      const CsvReader::Cells cells = csv_.split(text);
      rows_ = PiholeRows::under(cells);
      has_header_ = rows_.has_value();
      if (!rows_ && looks_like_row(cells)) rows_ = PiholeRows::in_stored_order();
      if (rows_) return true;
    }
    return false;
  }

  CsvReader csv_{','};
  std::optional<PiholeRows> rows_;
  bool has_header_ = false;
  bool has_rows_ = false;
};

}  // namespace

std::unique_ptr<Parser> make_pihole_export_parser() {
  return std::make_unique<PiholeExportParser>();
}

}  // namespace dnscachesim::formats::log
