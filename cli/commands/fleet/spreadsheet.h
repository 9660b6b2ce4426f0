// Text as spreadsheets save it, in any locale.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dnscachesim::cli {

/// UTF-8 with no byte-order mark and with `\n` for line ends, from UTF-8, UTF-16 or Windows-1252.
/// Throws if `bytes` is not text.
std::string decoded_text(std::string_view bytes);

struct SheetRow {
  size_t line = 0;                 ///< where it starts, from 1
  std::vector<std::string> cells;  ///< without quotes and blanks around them; the last is not empty
  bool has_open_quote = false;     ///< it runs to the end of the text
};

/// By RFC 4180 §2, with any separator. Empty rows are left out.
std::vector<SheetRow> split_rows(std::string_view text, char separator);

/// `1 000`, `1.000.000` or `1,5M` as the command line would have them. Throws `UsageError` if the
/// cell can be read in two ways, as `1.000` can.
std::string plain_number(std::string_view cell, char separator);

}  // namespace dnscachesim::cli
