// Quantities as people type them. Each function throws `UsageError` with the text and the form
// that it expects; the caller adds where the text came from.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dnscachesim::cli {

/// `1000`, `1,000`, `1e6`, `500k`, `1.5M`, `250G`: suffixes are decimal.
uint64_t parse_count(std::string_view text);
/// `512`, `64KiB`, `512Mi`, `2GB`, `4m`: bare `k`, `m`, `g` and `t` are binary, as resolvers have
/// them.
uint64_t parse_bytes(std::string_view text);
/// `90`, `90s`, `5m`, `1.5h`, `1d`, `1h30m`, `2000ms`, as whole seconds.
uint32_t parse_duration(std::string_view text);
/// The same, with any fraction of a second.
double parse_seconds(std::string_view text);
/// `90%` or `0.9`, as a fraction from 0 to 1.
double parse_share(std::string_view text);
/// `2%` or `150%`, as a fraction with no upper limit.
double parse_percent(std::string_view text);
/// A finite number that is not negative.
double parse_number(std::string_view text);
/// The one of `choices` that `text` names, in any letter case.
std::string parse_choice(std::string_view text, const std::vector<std::string>& choices);

/// The items between commas, without the spaces around them. None may be empty.
std::vector<std::string> split_list(std::string_view text);

/// The first of each item, in order.
template <typename T>
std::vector<T> without_repeats(const std::vector<T>& items) {
  std::vector<T> kept;
  for (const T& item : items) {
    if (std::ranges::find(kept, item) == kept.end()) kept.push_back(item);
  }
  return kept;
}

}  // namespace dnscachesim::cli
