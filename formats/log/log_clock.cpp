#include "formats/log/log_clock.h"

#include <array>
#include <chrono>
#include <cmath>
#include <utility>

#include "formats/event.h"
#include "formats/log/text.h"

namespace dnscachesim::formats::log {
namespace {

constexpr int64_t kSecondsPerDay = 86400;
constexpr int64_t kHalfYear = 183 * kSecondsPerDay;
constexpr auto kLastMidnight = static_cast<int64_t>(kLastSecond) - 2 * kSecondsPerDay;

size_t count_digits(std::string_view text) {
  return static_cast<size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
}

// Takes a run of `least` to `most` digits. Gives -1 and takes nothing if there is no such run.
int64_t take_digits(std::string_view& text, size_t least, size_t most) {
  const size_t size = count_digits(text);
  if (size < least || size > most) return -1;
  int64_t value = 0;
  for (const char c : text.substr(0, size)) value = value * 10 + (c - '0');
  text.remove_prefix(size);
  return value;
}

int take_field(std::string_view& text, size_t least, size_t most) {
  return static_cast<int>(take_digits(text, least, most));
}

bool take_any(std::string_view& text, std::string_view characters) {
  if (text.empty() || std::ranges::find(characters, text[0]) == characters.end()) return false;
  text.remove_prefix(1);
  return true;
}

// A decimal point or comma and its digits, in billionths.
int64_t take_fraction(std::string_view& text) {
  if (text.size() < 2 || !is_digit(text[1]) || !take_any(text, ".,")) return 0;
  const size_t size = count_digits(text);
  int64_t billionths = 0;
  for (size_t i = 0; i < 9; ++i) billionths = billionths * 10 + (i < size ? text[i] - '0' : 0);
  text.remove_prefix(size);
  return billionths;
}

// From 1, for an English name or its first three letters or more; else -1.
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

// Seconds east of UTC; 0 if no offset follows.
int64_t take_zone(std::string_view& text) {
  std::string_view rest = text;
  take(rest, " ");
  if (take(rest, "UTC") || take(rest, "GMT") || take(rest, "Z")) text = rest;
  const bool west = rest.starts_with('-');
  if (!take_any(rest, "+-")) return 0;
  int64_t hhmm = take_digits(rest, 4, 4);
  if (hhmm < 0) {
    hhmm = 100 * take_digits(rest, 2, 2);
    if (hhmm < 0) return 0;
    if (take(rest, ":")) hhmm += std::max(0, take_field(rest, 2, 2));
  }
  text = rest;
  return (west ? -60 : 60) * (hhmm / 100 * 60 + hhmm % 100);
}

// Nanoseconds since midnight.
std::optional<int64_t> take_time_of_day(std::string_view& text) {
  int hour = take_field(text, 1, 2);
  const int minute = take(text, ":") ? take_field(text, 2, 2) : -1;
  const int second = take(text, ":") ? take_field(text, 2, 2) : 0;
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 60) {
    return std::nullopt;
  }
  const int64_t fraction = take_fraction(text);
  if (text.size() == 3 || (text.size() > 3 && text[3] == ' ')) {
    const bool afternoon = same_ignoring_case(text.substr(0, 3), " pm");
    if (afternoon || same_ignoring_case(text.substr(0, 3), " am")) {
      hour = hour % 12 + (afternoon ? 12 : 0);
      text.remove_prefix(3);
    }
  }
  return ((hour * 60 + minute) * 60 + second) * kNanosPerSecond + fraction;
}

// `whole` and `billionths` count the unit that puts the time before the year 5000.
std::optional<int64_t> scale_count(uint64_t whole, int64_t billionths) {
  int64_t per_second = 1;
  for (uint64_t limit = 100'000'000'000; whole >= limit && per_second < kNanosPerSecond;
       limit *= 1000) {
    per_second *= 1000;
  }
  if (whole / per_second > kLastSecond) return std::nullopt;
  return static_cast<int64_t>(whole) * (kNanosPerSecond / per_second) + billionths / per_second;
}

std::optional<int64_t> take_count(std::string_view& text) {
  const size_t size = count_digits(text);
  const std::optional<uint64_t> whole = to_number<uint64_t>(text.substr(0, size));
  if (!whole) return std::nullopt;
  text.remove_prefix(size);
  return scale_count(*whole, take_fraction(text));
}

// Seconds since 1970 as Unbound and the journal print them, or the journal's seconds since boot.
std::optional<int64_t> take_count_in_prefix(std::string_view& text, bool in_brackets) {
  constexpr size_t kEpochDigits = 9;
  const size_t digits = count_digits(text);
  const bool is_uptime = in_brackets && text.substr(digits).starts_with('.');
  if (digits < kEpochDigits && !is_uptime) return std::nullopt;
  const std::optional<int64_t> time = take_count(text);
  return take_any(text, in_brackets ? "]" : " \t:") ? time : std::nullopt;
}

std::chrono::year_month_day calendar_date(int year, int month, int day) {
  return {std::chrono::year(year), std::chrono::month(static_cast<unsigned>(month)),
          std::chrono::day(static_cast<unsigned>(day))};
}

int64_t seconds_at(std::chrono::year_month_day date) {
  return std::chrono::sys_days(date).time_since_epoch().count() * kSecondsPerDay;
}

int year_of(int64_t seconds) {
  const std::chrono::sys_days day{std::chrono::days(seconds / kSecondsPerDay)};
  return static_cast<int>(std::chrono::year_month_day(day).year());
}

}  // namespace

std::optional<int64_t> time_from_count(double count) {
  if (!(count >= 0 && count < 9e18)) return std::nullopt;
  const double whole = std::floor(count);
  // A double holds today's time to about a quarter of a microsecond.
  return scale_count(static_cast<uint64_t>(whole), std::llround((count - whole) * 1e6) * 1000);
}

std::optional<int64_t> LogClock::read_field(std::string_view text) {
  std::string_view rest = text;
  if (const std::optional<int64_t> time = take_count(rest); time && rest.empty()) return time;
  if (const std::optional<double> count = to_number<double>(text)) return time_from_count(*count);
  rest = text;
  if (const std::optional<int64_t> time = take_time(rest)) return time;
  rest = text;
  take_word(rest);  // a weekday
  return take_time(rest);
}

std::optional<int64_t> LogClock::read_prefix(std::string_view prefix) {
  if (prefix == last_prefix_) return last_prefix_time_;
  std::optional<int64_t> last;
  bool in_brackets = false;
  for (std::string_view rest = prefix; !rest.empty();) {
    const bool starts_line = rest.size() == prefix.size();
    in_brackets = take(rest, "[") || in_brackets;
    if (take_any(rest, " \t")) continue;
    std::string_view after = rest;
    std::optional<int64_t> time = take_time(after);
    if (!time && (starts_line || in_brackets)) {
      after = rest;
      time = take_count_in_prefix(after, in_brackets);
    }
    in_brackets = false;
    if (time) {
      last = time;
      rest = after;
      continue;
    }
    // Besides blanks, these precede a time in `<30>Mar 14` and `time="2026-03-14`.
    while (!rest.empty() && !take_any(rest, " \t>=\"")) rest.remove_prefix(1);
  }
  last_prefix_ = prefix;
  return last_prefix_time_ = last;
}

std::optional<int64_t> LogClock::take_time(std::string_view& text) {
  std::optional<Date> date = take_date(text);
  if (!date) return std::nullopt;
  take(text, ",");
  if (!take_any(text, " Tt:_\t")) return std::nullopt;
  take(text, "@ ");
  const std::optional<int64_t> of_day = take_time_of_day(text);
  if (!of_day) return std::nullopt;
  const int64_t since_midnight = *of_day - take_zone(text) * kNanosPerSecond;

  if (std::string_view rest = text; date->year == 0 && take(rest, " ")) {  // as ctime(3) has it
    const int year = take_field(rest, 4, 4);
    if (year >= 1970 && (rest.empty() || rest[0] == ' ' || rest[0] == ']')) date->year = year;
  }
  std::optional<int64_t> midnight;
  if (date->year == 0) {
    midnight = place_in_year(*date, *of_day / kNanosPerSecond);
  } else if (const auto day = calendar_date(date->year, date->month, date->day); day.ok()) {
    midnight = seconds_at(day);
  }
  if (!midnight || *midnight < 0 || *midnight > kLastMidnight) return std::nullopt;
  return std::max<int64_t>(0, *midnight * kNanosPerSecond + since_midnight);
}

std::optional<LogClock::Date> LogClock::take_date(std::string_view& text) {
  const std::string_view start = text;
  Date date;
  if (date.year = take_field(text, 4, 4); date.year > 0) {  // 2026-03-14
    date.month = take_any(text, "-/.") ? take_field(text, 1, 2) : -1;
    date.day = take_any(text, "-/.") ? take_field(text, 1, 2) : -1;
  } else if (date.day = take_field(text, 1, 2); date.day > 0) {  // 14-Mar-2026, 14.03.2026
    const bool dotted = text.starts_with('.');
    if (!take_any(text, "-/. ")) return std::nullopt;
    date.month = take_month(text);
    const bool is_named = date.month > 0;
    if (!is_named) date.month = take_field(text, 1, 2);
    date.year = take_any(text, is_named ? "-/ " : "-/.") ? take_year(text) : -1;
    if (date.month > 0 && date.year > 0 && !is_named && !dotted && !text.starts_with('/')) {
      return order_day_and_month(date, start.substr(0, start.size() - text.size()));
    }
  } else if (date.month = take_month(text); date.month > 0) {  // Mar 14, March 14, 2026
    while (take(text, " ")) continue;
    date.day = take_field(text, 1, 2);
    std::string_view rest = text;
    take(rest, ",");
    date.year = take(rest, " ") ? std::max(0, take_field(rest, 4, 4)) : 0;
    if (date.year > 0) text = rest;
  }
  if (date.year < 0 || date.month <= 0 || date.day <= 0) return std::nullopt;
  return date;
}

// `date` has the first number as its day.
std::optional<LogClock::Date> LogClock::order_day_and_month(Date date, std::string_view text) {
  if (date.day > 12 && date.month > 12) return std::nullopt;
  if (!day_comes_first_ && date.day != date.month) {
    if (date.day <= 12 && date.month <= 12) {
      throw Ambiguous("the date " + quoted(text) +
                      " is ambiguous: it could be day/month or month/day; write dates as "
                      "YYYY-MM-DD");
    }
    day_comes_first_ = date.day > 12;
  }
  if (!day_comes_first_.value_or(true)) std::swap(date.day, date.month);
  return date;
}

// Midnight of `date`, in the year that puts it nearest to the time before.
std::optional<int64_t> LogClock::place_in_year(Date date, int64_t second_of_day) {
  constexpr int kAnyLeapYear = 2000;
  if (!calendar_date(kAnyLeapYear, date.month, date.day).ok()) return std::nullopt;
  int64_t latest = 0;
  if (last_yearless_ || year_anchor_) {
    latest = (last_yearless_ ? *last_yearless_ : *year_anchor_) + kHalfYear;
  } else {  // two days cover any zone and a clock that is a little off
    latest =
        std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()) + 2 * kSecondsPerDay;
  }
  int year = year_of(latest);
  if (seconds_at(calendar_date(year, date.month, date.day)) > latest) --year;
  const auto day = calendar_date(year, date.month, date.day);
  if (!day.ok()) extra_leap_year_ = year;
  const bool follows_extra_day =
      extra_leap_year_ != 0 && std::pair(year, date.month) > std::pair(extra_leap_year_, 2);
  const int64_t midnight = seconds_at(day) + (follows_extra_day ? kSecondsPerDay : 0);
  if (midnight > kLastMidnight || midnight < 0) return std::nullopt;
  last_yearless_ = midnight + second_of_day;
  if (!year_anchor_) year_anchor_ = last_yearless_;
  return midnight;
}

}  // namespace dnscachesim::formats::log
