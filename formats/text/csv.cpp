#include "formats/text/csv.h"

#include <csv.h>

#include "formats/text/text.h"

namespace dnscachesim::formats {
namespace {

void release(csv_parser* parser) {
  csv_free(parser);
  delete parser;
}

}  // namespace

CsvReader::CsvReader(char separator) : parser_(new csv_parser, release) {
  csv_init(parser_.get(), CSV_REPALL_NL);  // so that an empty line ends a row too
  csv_set_delim(parser_.get(), static_cast<unsigned char>(separator));
}

CsvReader::Cells CsvReader::take_row(std::string_view& text) {
  if (text_.size() <= text.size()) text_.resize(text.size() + 1);
  text_used_ = 0;
  cells_.clear();
  const auto end_row = [](int /*line_end*/, void* reader) {
    static_cast<CsvReader*>(reader)->has_open_quote_ = false;
  };
  const auto feed = [&](std::string_view part) {
    if (csv_parse(parser_.get(), part.data(), part.size(), add_cell, end_row, this) != part.size())
      throw std::bad_alloc();
  };
  has_open_quote_ = true;
  do {
    feed(take_until(text, '\n'));
    feed("\n");
  } while (has_open_quote_ && !text.empty());
  if (has_open_quote_) csv_fini(parser_.get(), add_cell, nullptr, this);
  return cells_;
}

void CsvReader::add_cell(void* text, size_t size, void* reader) {
  CsvReader& self = *static_cast<CsvReader*>(reader);
  const std::string_view cell = trim({static_cast<const char*>(text), size});
  char* copy = self.text_.data() + self.text_used_;
  self.text_used_ += cell.copy(copy, cell.size());
  self.cells_.emplace_back(copy, cell.size());
}

}  // namespace dnscachesim::formats
