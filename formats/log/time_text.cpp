#include "formats/log/time_text.h"

#include <array>
#include <cmath>

#include "formats/event.h"
#include "formats/log/text.h"

namespace dnscachesim::formats::log {
namespace {

size_t count_digits(std::string_view text) {
  return static_cast<size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
}

// The digits after a decimal point or comma.
std::string_view take_fraction(std::string_view& text) {
  if (text.size() < 2 || !is_digit(text[1]) || !take_any(text, ".,")) return {};
  const std::string_view digits = text.substr(0, count_digits(text));
  text.remove_prefix(digits.size());
  return digits;
}

// Counts below this are seconds. It lies in the year 5138, and in 1973 as milliseconds.
constexpr uint64_t kLeastMilliseconds = 100'000'000'000;

std::optional<int64_t> scale_count(uint64_t whole, int64_t billionths) {
  int64_t per_second = 1;
  for (uint64_t limit = kLeastMilliseconds; whole >= limit && per_second < kNanosPerSecond;
       limit *= 1000) {
    per_second *= 1000;
  }
  if (whole / per_second > kLastSecond) return std::nullopt;
  return static_cast<int64_t>(whole) * (kNanosPerSecond / per_second) + billionths / per_second;
}

}  // namespace

int take_field(std::string_view& text, size_t least, size_t most) {
  const size_t size = count_digits(text);
  if (size < least || size > most) return -1;
  int value = 0;
  for (const char c : text.substr(0, size)) value = value * 10 + (c - '0');
  text.remove_prefix(size);
  return value;
}

bool take_any(std::string_view& text, std::string_view characters) {
  if (text.empty() || std::ranges::find(characters, text[0]) == characters.end()) return false;
  text.remove_prefix(1);
  return true;
}

int take_month(std::string_view& text) {
  static constexpr std::array<std::string_view, 12> kMonths{
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  const auto size = static_cast<size_t>(std::ranges::find_if_not(text, is_letter) - text.begin());
  for (size_t i = 0; size >= 3 && i < kMonths.size(); ++i) {
    if (!same_ignoring_case(text.substr(0, size), kMonths[i].substr(0, size))) continue;
    text.remove_prefix(size);
    return static_cast<int>(i + 1);
  }
  return -1;
}

int take_year(std::string_view& text) {
  const int short_year = take_field(text, 2, 2);
  return short_year >= 0 ? 2000 + short_year : take_field(text, 4, 4);
}

std::optional<ReadTime> take_time_of_day(std::string_view& text) {
  int hour = take_field(text, 1, 2);
  const int minute = take(text, ":") ? take_field(text, 2, 2) : -1;
  const int second = take(text, ":") ? take_field(text, 2, 2) : 0;
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 60) {
    return std::nullopt;
  }
  const std::string_view fraction = take_fraction(text);
  if (text.size() == 3 || (text.size() > 3 && text[3] == ' ')) {
    const bool afternoon = same_ignoring_case(text.substr(0, 3), " pm");
    if (afternoon || same_ignoring_case(text.substr(0, 3), " am")) {
      hour = hour % 12 + (afternoon ? 12 : 0);
      text.remove_prefix(3);
    }
  }
  const int seconds = (hour * 60 + minute) * 60 + second;
  return ReadTime{seconds * kNanosPerSecond + to_billionths(fraction), fraction};
}

int64_t take_zone(std::string_view& text) {
  std::string_view rest = text;
  take(rest, " ");
  if (take(rest, "UTC") || take(rest, "GMT") || take(rest, "Z")) text = rest;
  const bool west = rest.starts_with('-');
  if (!take_any(rest, "+-")) return 0;
  int hhmm = take_field(rest, 4, 4);
  if (hhmm < 0) {
    hhmm = 100 * take_field(rest, 2, 2);
    if (hhmm < 0) return 0;
    if (take(rest, ":")) hhmm += std::max(0, take_field(rest, 2, 2));
  }
  text = rest;
  return int64_t{west ? -60 : 60} * (hhmm / 100 * 60 + hhmm % 100);
}

std::optional<ReadTime> take_count(std::string_view& text) {
  const size_t size = count_digits(text);
  const std::optional<uint64_t> whole = to_number<uint64_t>(text.substr(0, size));
  if (!whole) return std::nullopt;
  text.remove_prefix(size);
  const std::string_view fraction = take_fraction(text);
  const std::optional<int64_t> time = scale_count(*whole, to_billionths(fraction));
  if (!time) return std::nullopt;
  return ReadTime{*time, *whole < kLeastMilliseconds ? fraction : std::string_view()};
}

std::optional<ReadTime> take_count_in_prefix(std::string_view& text, bool in_brackets) {
  constexpr size_t kEpochDigits = 9;
  const size_t digits = count_digits(text);
  const bool is_uptime = in_brackets && text.substr(digits).starts_with('.');
  if (digits < kEpochDigits && !is_uptime) return std::nullopt;
  const std::optional<ReadTime> time = take_count(text);
  return take_any(text, in_brackets ? "]" : " \t:") ? time : std::nullopt;
}

std::optional<int64_t> time_from_count(double count) {
  if (!(count >= 0 && count < 9e18)) return std::nullopt;
  const double whole = std::floor(count);
  // A double holds today's time to about a quarter of a microsecond.
  return scale_count(static_cast<uint64_t>(whole), std::llround((count - whole) * 1e6) * 1000);
}

int64_t to_billionths(std::string_view digits) {
  digits = digits.substr(0, kFractionDigits);
  return to_number<uint32_t>(digits).value_or(0) * kBillionthsOfDigit[digits.size()];
}

}  // namespace dnscachesim::formats::log
