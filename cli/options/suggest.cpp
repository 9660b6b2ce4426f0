#include "cli/options/suggest.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace dnscachesim::cli {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

size_t slips(std::string_view typed, const std::string& name) {
  constexpr size_t kShortestPrefix = 4;
  const bool cut_short = typed.size() >= kShortestPrefix && name.starts_with(typed);
  return cut_short ? 1 : edit_distance(typed, name);
}

}  // namespace

const std::string& nearest(std::string_view typed, const std::vector<std::string>& known) {
  return *std::ranges::min_element(known, {},
                                   [typed](const std::string& name) { return slips(typed, name); });
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& known) {
  constexpr size_t kMostSlips = 2;
  if (known.empty() || slips(typed, nearest(typed, known)) > kMostSlips) return "";
  return "; did you mean " + nearest(typed, known) + "?";
}

}  // namespace dnscachesim::cli
