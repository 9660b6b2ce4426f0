#include "formats/log/log_clock.h"

#include <chrono>
#include <utility>

#include "formats/event.h"
#include "formats/log/text.h"

namespace dnscachesim::formats::log {
namespace {

constexpr int64_t kSecondsPerDay = 86400;
constexpr int64_t kHalfYear = 183 * kSecondsPerDay;
constexpr auto kLastMidnight =
    static_cast<int64_t>(kLastSecond) - 7 * kSecondsPerDay;  // with room for a zone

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

// On a busy server, one line's time differs from the last one's in its fraction at most.
// Many programs leave out the fraction's last zeroes, so its length may differ too.
[[gnu::flatten]] int64_t LogClock::time_like_last(std::string_view text) const {
  const size_t digits = text.size() - last_.head.size() - last_.tail.size();
  if (last_.has_fraction ? digits == 0 || digits > kFractionDigits : digits != 0) return kUnlike;
  if (!take(text, last_.head)) return kUnlike;
  if (digits == 0) return last_.without_fraction;
  const std::optional<uint32_t> fraction = to_number<uint32_t>({text.data(), digits});
  text.remove_prefix(digits);
  if (!fraction || text != last_.tail) return kUnlike;
  return last_.without_fraction + *fraction * kBillionthsOfDigit[digits];
}

std::optional<int64_t> LogClock::remember(std::string_view text,
                                          const std::optional<ReadTime>& time) {
  if (!time) {
    last_ = {};
    return std::nullopt;
  }
  const std::string_view fraction = time->fraction;
  last_.has_fraction = !fraction.empty();
  last_.head.assign(text.begin(), last_.has_fraction ? fraction.begin() : text.end());
  last_.tail = text.substr(last_.head.size() + fraction.size());
  last_.without_fraction = time->nanoseconds - to_billionths(fraction);
  return time->nanoseconds;
}

std::optional<ReadTime> LogClock::scan_field(std::string_view text) {
  std::string_view rest = text;
  if (const std::optional<ReadTime> time = take_count(rest); time && rest.empty()) return time;
  if (const std::optional<int64_t> time = time_from_count(to_number<double>(text).value_or(-1)))
    return ReadTime{*time};
  rest = text;
  if (const std::optional<ReadTime> time = take_time(rest)) return time;
  rest = text;
  take_word(rest);  // a weekday
  return take_time(rest);
}

std::optional<ReadTime> LogClock::scan_prefix(std::string_view prefix) {
  std::optional<ReadTime> last;
  bool in_brackets = false;
  for (std::string_view rest = prefix; !rest.empty();) {
    const bool starts_line = rest.size() == prefix.size();
    in_brackets = take(rest, "[") || in_brackets;
    if (take_any(rest, " \t")) continue;
    std::string_view after = rest;
    std::optional<ReadTime> time = take_time(after);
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
  return last;
}

std::optional<ReadTime> LogClock::take_time(std::string_view& text) {
  std::optional<Date> date = take_date(text);
  if (!date) return std::nullopt;
  take(text, ",");
  if (!take_any(text, " Tt:_\t")) return std::nullopt;
  take(text, "@ ");
  const std::optional<ReadTime> of_day = take_time_of_day(text);
  if (!of_day) return std::nullopt;
  const int64_t since_midnight = of_day->nanoseconds - take_zone(text) * kNanosPerSecond;

  if (std::string_view rest = text; date->year == 0 && take(rest, " ")) {  // as ctime(3) has it
    const int year = take_field(rest, 4, 4);
    if (year >= 1970 && (rest.empty() || rest[0] == ' ' || rest[0] == ']')) date->year = year;
  }
  std::optional<int64_t> midnight;
  if (date->year == 0) {
    midnight = place_in_year(*date, of_day->nanoseconds / kNanosPerSecond);
  } else if (const auto day = calendar_date(date->year, date->month, date->day); day.ok()) {
    midnight = seconds_at(day);
  }
  if (!midnight || *midnight < 0 || *midnight > kLastMidnight) return std::nullopt;
  const int64_t time = *midnight * kNanosPerSecond + since_midnight;
  return time >= 0 ? std::optional(ReadTime{time, of_day->fraction}) : std::nullopt;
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
      throw Ambiguous("the date " + in_quotes(text) +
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
