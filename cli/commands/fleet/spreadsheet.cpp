#include "cli/commands/fleet/spreadsheet.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "cli/base/errors.h"
#include "cli/base/text.h"

namespace dnscachesim::cli {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";

std::optional<std::string> to_utf8(std::string_view bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string text(3 * bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return in_left == 0 ? std::optional(text) : std::nullopt;
}

void replace_all(std::string& text, std::string_view old_part, std::string_view new_part) {
  std::string result;
  size_t done = 0;
  for (size_t at = 0; (at = text.find(old_part, done)) != kNone; done = at + old_part.size())
    result.append(text, done, at - done).append(new_part);
  text = result.append(text, done);
}

/// Takes a quoted cell's text off the front of `text`, which starts after the opening quote.
/// False if the quote is never closed.
bool take_quoted(std::string_view& text, std::string& cell) {
  for (size_t quote = text.find('"'); quote != kNone; quote = text.find('"')) {
    cell += text.substr(0, quote);
    text.remove_prefix(quote + 1);
    if (!text.starts_with('"')) return true;
    cell += '"';
    text.remove_prefix(1);
  }
  text = {};
  return false;
}

SheetRow take_row(std::string_view& text, char separator, size_t& line) {
  SheetRow row{.line = line};
  for (bool has_more = true; has_more;) {
    std::string cell;
    if (const size_t start = text.find_first_not_of(' '); start != kNone && text[start] == '"') {
      text.remove_prefix(start + 1);
      row.has_open_quote = !take_quoted(text, cell);
      line += std::ranges::count(cell, '\n');
    }
    const size_t end = text.find_first_of(std::string{separator, '\n'});
    cell += text.substr(0, end);
    row.cells.emplace_back(trimmed(cell));
    has_more = end != kNone && text[end] == separator;
    text.remove_prefix(end == kNone ? text.size() : end + 1);
  }
  ++line;
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  return row;
}

/// Whether each `mark` in `digits` stands before a group of three, as in `12,500,000`.
bool groups_thousands(std::string_view digits, char mark) {
  const size_t first = digits.find(mark);
  if (first == 0 || first > 3 || digits[0] == '0' || (digits.size() - first) % 4 != 0) return false;
  for (size_t at = 0; at < digits.size(); ++at) {
    const bool is_place_of_mark = at >= first && (at - first) % 4 == 0;
    if (is_place_of_mark ? digits[at] != mark : kDigits.find(digits[at]) == kNone) return false;
  }
  return true;
}

}  // namespace

std::string decoded_text(std::string_view bytes) {
  const bool is_wide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  std::optional<std::string> text = to_utf8(bytes, is_wide ? "UTF-16" : "UTF-8");
  if (!text && !is_wide) text = to_utf8(bytes, "WINDOWS-1252");
  if (!text || text->find('\0') != kNone)
    throw std::runtime_error("not a text file; save it as CSV");
  replace_all(*text, "\uFEFF", "");
  replace_all(*text, "\r\n", "\n");
  replace_all(*text, "\r", "\n");
  for (const char* unbreakable : {"\u00A0", "\u202F"}) replace_all(*text, unbreakable, " ");
  return *text;
}

std::vector<SheetRow> split_rows(std::string_view text, char separator) {
  std::vector<SheetRow> rows;
  for (size_t line = 1; !text.empty();) {
    SheetRow row = take_row(text, separator, line);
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
  if (last == kNone) return text;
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
  if (const size_t group = whole.find_first_not_of(kDigits); group != kNone) {
    const char group_mark = whole[group];
    if (!groups_thousands(whole, group_mark)) return text;
    std::erase(whole, group_mark);
  }
  return whole + '.' + number.substr(last + 1) + suffix;
}

}  // namespace dnscachesim::cli
