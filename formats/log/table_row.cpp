#include "formats/log/table_row.h"

#include "formats/log/text.h"

namespace dnscachesim::formats::log {
namespace {

void split_plain(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  size_t first = 0;
  const auto end_cell = [&](size_t end) {
    const std::string_view cell = trim({line.data() + first, end - first});
    cells.emplace_back(cell.data(), cell.size());
    first = end + 1;
  };
  for_each_match(line, is(separator), end_cell);
  if (first < line.size()) end_cell(line.size());
}

void split_quoted(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  while (!line.empty()) {
    while (line.starts_with(' ')) line.remove_prefix(1);
    if (!take(line, "\"")) {
      cells.push_back(trim(take_until(line, separator)));
      continue;
    }
    size_t end = line.find('"');
    while (end != kNotFound && line.substr(end).starts_with("\"\"")) end = line.find('"', end + 2);
    cells.push_back(trim(line.substr(0, end)));
    line.remove_prefix(std::min(end, line.size()));
    take_until(line, separator);
  }
}

}  // namespace

[[gnu::flatten]] void split_row(std::string_view line, char separator,
                                std::vector<std::string_view>& cells) {
  cells.clear();
  if (contains(line, '"')) {
    split_quoted(line, separator, cells);
  } else {
    split_plain(line, separator, cells);
  }
}

}  // namespace dnscachesim::formats::log
