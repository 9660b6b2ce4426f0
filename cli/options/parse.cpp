#include "cli/options/parse.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <span>

#include "cli/base/errors.h"
#include "cli/base/text.h"

namespace dnscachesim::cli {
namespace {

struct Suffix {
  std::string_view text;
  uint64_t scale;
};

constexpr uint64_t kKilo = 1000;
constexpr uint64_t kMega = kKilo * kKilo;
constexpr uint64_t kGiga = kKilo * kMega;
constexpr uint64_t kTera = kKilo * kGiga;

constexpr Suffix kCountSuffixes[] = {
    {"", 1}, {"k", kKilo}, {"m", kMega}, {"g", kGiga}, {"t", kTera}};
constexpr Suffix kByteSuffixes[] = {{"", 1},           {"b", 1},           {"kb", kKilo},
                                    {"mb", kMega},     {"gb", kGiga},      {"tb", kTera},
                                    {"k", 1ULL << 10}, {"ki", 1ULL << 10}, {"kib", 1ULL << 10},
                                    {"m", 1ULL << 20}, {"mi", 1ULL << 20}, {"mib", 1ULL << 20},
                                    {"g", 1ULL << 30}, {"gi", 1ULL << 30}, {"gib", 1ULL << 30},
                                    {"t", 1ULL << 40}, {"ti", 1ULL << 40}, {"tib", 1ULL << 40}};
constexpr Suffix kMillisecondsIn[] = {
    {"ms", 1},           {"", kKilo},         {"s", kKilo},         {"m", 60 * kKilo},
    {"min", 60 * kKilo}, {"h", 3600 * kKilo}, {"d", 86400 * kKilo}, {"w", 604800 * kKilo}};

[[noreturn]] void reject(std::string_view text, std::string_view expected) {
  throw UsageError(fmt::format("'{}' is not {}", text, expected));
}

/// Drops `_` and `,` where they group the thousands of a leading number.
std::string without_grouping(std::string_view text) {
  const size_t lead = std::min(text.find_first_not_of(kDigits), text.size());
  if (lead == 0 || lead > 3 || text[0] == '0') return std::string(text);
  std::string plain(text.substr(0, lead));
  text.remove_prefix(lead);
  while ((text.starts_with(',') || text.starts_with('_')) &&
         std::min(text.find_first_not_of(kDigits, 1), text.size()) == 4) {
    plain += text.substr(1, 3);
    text.remove_prefix(4);
  }
  return plain += text;
}

/// Takes a number off the front of `text`. Whole numbers stay exact up to 64 bits.
std::optional<long double> take_number(std::string_view& text) {
  if (text.find_first_of("0123456789.") != 0) return std::nullopt;
  const char* const end = text.data() + text.size();
  double real = 0;
  uint64_t whole = 0;
  const auto as_real = std::from_chars(text.data(), end, real);
  const auto as_whole = std::from_chars(text.data(), end, whole);
  if (as_real.ec != std::errc()) return std::nullopt;
  text.remove_prefix(as_real.ptr - text.data());
  if (as_whole.ec == std::errc() && as_whole.ptr == as_real.ptr) return whole;
  return real;
}

/// Takes a number and its suffix off the front of lower-case `text`.
std::optional<long double> take_scaled(std::string_view& text, std::span<const Suffix> suffixes) {
  const auto number = take_number(text);
  if (!number) return std::nullopt;
  const std::string_view word = text.substr(0, text.find_first_of(kDigits));
  text.remove_prefix(word.size());
  const auto suffix = std::ranges::find(suffixes, trimmed(word), &Suffix::text);
  if (suffix == suffixes.end()) return std::nullopt;
  return *number * suffix->scale;
}

std::optional<long double> scaled(std::string_view text, std::span<const Suffix> suffixes) {
  const std::string plain = without_grouping(lower_case(trimmed(text)));
  std::string_view rest = plain;
  const auto value = take_scaled(rest, suffixes);
  return rest.empty() ? value : std::nullopt;
}

std::optional<long double> seconds_in(std::string_view text) {
  const std::string plain = without_grouping(lower_case(trimmed(text)));
  std::string_view rest = plain;
  long double milliseconds = 0;
  for (int terms = 1; terms == 1 || !rest.empty(); ++terms) {
    const auto term = take_scaled(rest, kMillisecondsIn);
    const bool unit_missing = terms > 1 && plain.find_last_of(kDigits) + 1 == plain.size();
    if (!term || unit_missing) return std::nullopt;
    milliseconds += *term;
  }
  return milliseconds / kKilo;
}

/// Allows for decimal fractions, such as the one in `1.1k`, having no exact binary form.
bool is_whole(long double value) {
  return std::abs(value - std::round(value)) <= value * 1e-15L;
}

template <typename Integer>
Integer rounded(long double value, std::string_view text) {
  if (std::round(value) >= std::ldexp(1.0L, std::numeric_limits<Integer>::digits)) {
    throw UsageError(fmt::format("'{}' is too large", text));
  }
  return static_cast<Integer>(std::round(value));
}

std::optional<double> plain_number(std::string_view text) {
  const auto value = scaled(text, std::span(kCountSuffixes).first(1));
  return value ? std::optional(static_cast<double>(*value)) : std::nullopt;
}

std::optional<double> percentage(std::string_view text) {
  text = trimmed(text);
  if (!text.ends_with('%')) return std::nullopt;
  const auto value = plain_number(text.substr(0, text.size() - 1));
  return value ? std::optional(*value / 100) : std::nullopt;
}

}  // namespace

uint64_t parse_count(std::string_view text) {
  const auto value = scaled(text, kCountSuffixes);
  if (!value || !is_whole(*value)) reject(text, "a count, such as 2000, 500k or 1.5M");
  return rounded<uint64_t>(*value, text);
}

uint64_t parse_bytes(std::string_view text) {
  const auto value = scaled(text, kByteSuffixes);
  if (!value) reject(text, "a size, such as 4096, 256KiB, 64m or 2GB");
  return rounded<uint64_t>(*value, text);
}

uint32_t parse_duration(std::string_view text) {
  const auto seconds = seconds_in(text);
  if (!seconds || !is_whole(*seconds))
    reject(text, "a duration in whole seconds, such as 90, 5m, 1.5h or 1d");
  return rounded<uint32_t>(*seconds, text);
}

double parse_seconds(std::string_view text) {
  const auto seconds = seconds_in(text);
  if (!seconds) reject(text, "a duration, such as 30ms or 1.5s");
  return static_cast<double>(*seconds);
}

double parse_share(std::string_view text) {
  auto value = percentage(text);
  if (!value) value = plain_number(text);
  if (!value || *value > 1) reject(text, "a share from 0% to 100%, such as 90% or 0.9");
  return *value;
}

double parse_percent(std::string_view text) {
  if (trimmed(text) == "0") return 0;
  const auto value = percentage(text);
  if (!value) reject(text, "a percentage, such as 2% or 0.5%");
  return *value;
}

double parse_number(std::string_view text) {
  const auto value = scaled(text, kCountSuffixes);
  if (!value || *value > std::numeric_limits<double>::max()) {
    reject(text, "a number, such as 0.9 or 20k");
  }
  return static_cast<double>(*value);
}

std::string parse_choice(std::string_view text, const std::vector<std::string>& choices) {
  const std::string wanted = lower_case(trimmed(text));
  const auto found = std::ranges::find(choices, wanted, lower_case);
  if (found == choices.end()) reject(text, "one of " + joined(choices, ", "));
  return *found;
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> items;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(',', start), text.size());
    const std::string_view item = trimmed(text.substr(start, end - start));
    if (item.empty()) throw UsageError(fmt::format("the list '{}' has an empty item", text));
    if (!items.empty() && item.size() == 3 && item[0] == '0' &&
        item.find_first_not_of(kDigits) == std::string_view::npos) {
      throw UsageError(fmt::format("commas separate the items of '{}'; write 1000 or 1k", text));
    }
    items.emplace_back(item);
    start = end + 1;
  }
  return items;
}

}  // namespace dnscachesim::cli
