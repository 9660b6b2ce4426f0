#include "cli/commands/fleet/spreadsheet.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/base/errors.h"
#include "formats/text/csv.h"
#include "formats/text/encoding.h"

namespace dnscachesim::cli {
namespace {

void replace_all(std::string& text, std::string_view old_part, std::string_view new_part) {
  std::string result;
  size_t done = 0;
  for (size_t at = 0; (at = text.find(old_part, done)) != kNotFound; done = at + old_part.size())
    result.append(text, done, at - done).append(new_part);
  text = result.append(text, done);
}

/// Whether each `mark` in `digits` stands before a group of three, as in `12,500,000`.
bool groups_thousands(std::string_view digits, char mark) {
  const size_t first = digits.find(mark);
  if (first == 0 || first > 3 || digits[0] == '0' || (digits.size() - first) % 4 != 0) return false;
  for (size_t at = 0; at < digits.size(); ++at) {
    const bool is_place_of_mark = at >= first && (at - first) % 4 == 0;
    if (is_place_of_mark ? digits[at] != mark : kDigits.find(digits[at]) == kNotFound) return false;
  }
  return true;
}

}  // namespace

std::string decoded_text(std::string_view bytes) {
  std::string text = formats::TextDecoder(bytes).decode(bytes);
  if (text.find('\0') != kNotFound) throw std::runtime_error("not a text file; save it as CSV");
  replace_all(text, "\uFEFF", "");
  replace_all(text, "\r\n", "\n");
  replace_all(text, "\r", "\n");
  for (const char* unbreakable : {"\u00A0", "\u202F"}) replace_all(text, unbreakable, " ");
  return text;
}

std::vector<SheetRow> split_rows(std::string_view text, char separator) {
  formats::CsvReader csv(separator);
  std::vector<SheetRow> rows;
  for (size_t line = 1; !text.empty();) {
    const std::string_view unread = text;
    const formats::CsvReader::Cells cells = csv.take_row(text);
    SheetRow row{line, {cells.begin(), cells.end()}, csv.has_open_quote()};
    line += std::count(unread.begin(), text.begin(), '\n');
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (!row.cells.empty() || row.has_open_quote) rows.push_back(std::move(row));
  }
  return rows;
}

std::string plain_number(std::string_view cell, char separator) {
  std::string text(cell);
  replace_all(text, "\u2019", "'");
  const size_t length = text.find_last_of(kDigits, text.find_first_not_of("0123456789.,' ")) + 1;
  std::string number = text.substr(0, length);
  const std::string suffix = text.substr(length);

  const size_t last = number.find_last_not_of(kDigits);
  if (last == kNotFound) return text;
  const char mark = number[last];
  const bool may_be_decimal = (mark == '.' || mark == ',') && number.find(mark) == last;
  if (groups_thousands(number, mark)) {
    // Semicolons are the sign of a locale with a decimal comma.
    const bool is_ambiguous = suffix.empty() ? mark == '.' : separator == ';';
    if (may_be_decimal && is_ambiguous) {
      throw UsageError(fmt::format(
          "the '{}' in '{}' may be a decimal mark or group thousands; leave it out, or change the "
          "number of decimals",
          mark, cell));
    }
    if (!may_be_decimal || mark == ',') std::erase(number, mark);
    return number + suffix;
  }
  if (!may_be_decimal) return text;
  std::string whole = number.substr(0, last);
  if (const size_t group = whole.find_first_not_of(kDigits); group != kNotFound) {
    const char group_mark = whole[group];
    if (!groups_thousands(whole, group_mark)) return text;
    std::erase(whole, group_mark);
  }
  return whole + '.' + number.substr(last + 1) + suffix;
}

}  // namespace dnscachesim::cli
