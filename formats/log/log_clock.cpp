#include "formats/log/log_clock.h"

#include <utility>

#include "formats/text/text.h"
#include "formats/text/time_count.h"

namespace dnscachesim::formats::log {
namespace {

namespace chrono = std::chrono;
using namespace std::chrono_literals;

constexpr chrono::days kHalfYear(183);

chrono::seconds since_1970(chrono::year_month_day date) {
  return chrono::sys_days(date).time_since_epoch();
}

int year_of(chrono::seconds time) {
  const chrono::sys_days day(chrono::floor<chrono::days>(time));
  return static_cast<int>(chrono::year_month_day(day).year());
}

chrono::seconds now() {
  return chrono::floor<chrono::seconds>(chrono::system_clock::now().time_since_epoch());
}

// Smaller counts, from before 1973, are more likely to be process numbers.
constexpr int64_t kLeastCountNs = 100'000'000 * kNanosPerSecond;

// As Unbound has it, or the journal's seconds since boot.
std::optional<int64_t> last_count_in_brackets(std::string_view text) {
  for (size_t start = 0; (start = size_through_last(text, is('['))) != 0;
       text = text.substr(0, start - 1)) {
    if (start > 1 && is_letter(text[start - 2])) continue;  // a program's tag
    const std::string_view inside = trim(text.substr(start));
    std::string_view rest = inside;
    const std::optional<int64_t> time = take_count(rest);
    if (!time || !rest.starts_with(']')) continue;
    if (*time >= kLeastCountNs || contains({inside.data(), rest.data()}, '.')) return time;
  }
  return std::nullopt;
}

std::optional<int64_t> leading_count(std::string_view text) {
  const std::optional<int64_t> time = take_count(text);
  return time >= kLeastCountNs && !text.empty() && contains(" \t:", text[0]) ? time : std::nullopt;
}

// To the day, and only if it has a year.
std::optional<chrono::seconds> collectors_time_in(std::string_view text) {
  for (size_t colon = 0; (colon = find_last_seconds(text)) != kNotFound;
       text = text.substr(0, colon)) {
    const std::optional<WrittenTime> time = read_time_around(text, colon);
    if (time && time->date.year != 0 && !time->date.may_be_swapped)
      return since_1970(time->date.in_year(time->date.year));
  }
  const std::optional<int64_t> count = leading_count(text);
  return count ? std::optional(chrono::seconds(*count / kNanosPerSecond)) : std::nullopt;
}

}  // namespace

[[gnu::flatten]] std::optional<int64_t> LogClock::read_field(std::string_view text) {
  if (std::string_view rest = text; !field_.head.empty() && take(rest, field_.head)) {
    const chrono::nanoseconds seconds = take_seconds(rest);
    if (rest == field_.tail) return field_.start_ns + seconds.count();
  }
  std::string_view rest = text;
  if (const std::optional<int64_t> time = take_count(rest); time && rest.empty()) return time;
  return read_written_field(text);
}

[[gnu::noinline]] std::optional<int64_t> LogClock::read_written_field(std::string_view text) {
  if (const std::optional<double> count = to_number<double>(text)) return time_from_count(*count);
  std::optional<WrittenTime> time = read_time_field(text);
  if (!time) return last_count_in_brackets(text);
  const std::optional<int64_t> start = start_of_minute(*time, {});
  if (!start) return std::nullopt;
  field_ = {{text.begin(), time->head.end()}, {time->tail.begin(), text.end()}, *start};
  return *start + time->seconds.count();
}

[[gnu::flatten]] std::optional<int64_t> LogClock::read_prefix(std::string_view prefix) {
  for (std::string_view unread = prefix;;) {
    const size_t colon = find_last_seconds(unread);
    const size_t after = colon == kNotFound ? 0 : colon;
    if (const auto count = last_count_in_brackets(unread.substr(after))) return count;
    if (colon == kNotFound) return leading_count(prefix);

    std::string_view rest = prefix.substr(colon);
    const chrono::nanoseconds seconds = take_seconds(rest);
    unread = prefix.substr(0, colon);
    if (!prefix_.head.empty() && unread.ends_with(prefix_.head) && rest.starts_with(prefix_.tail)) {
      const size_t start = colon - prefix_.head.size();
      if (start == 0 || !is_digit(prefix[start - 1])) return prefix_.start_ns + seconds.count();
    }
    if (const std::optional<int64_t> time = read_written(prefix, colon)) return time;
  }
}

[[gnu::noinline]] std::optional<int64_t> LogClock::read_written(std::string_view prefix,
                                                                size_t colon) {
  std::optional<WrittenTime> time = read_time_around(prefix, colon);
  if (!time) return std::nullopt;
  time->zone_name = {};  // here such a word may as well be a host's name
  const std::optional<int64_t> start = start_of_minute(*time, {prefix.data(), time->head.data()});
  if (!start) return std::nullopt;
  prefix_ = {std::string(time->head), std::string(time->tail), *start};
  return *start + time->seconds.count();
}

std::optional<int64_t> LogClock::start_of_minute(const WrittenTime& time,
                                                 std::string_view earlier_text) {
  const std::optional<Seconds> midnight = midnight_of(time, earlier_text);
  if (!midnight) return std::nullopt;
  const Seconds local = *midnight + time.minute_of_day;
  if (local < -24h || local > Seconds(kLastSecond) - 48h) return std::nullopt;
  const std::optional<Seconds> offset =
      time.offset ? time.offset : offset_named(time.zone_name, local);
  const Seconds utc = offset ? local - *offset : zone_.to_utc(local, last_utc_);
  if (utc < 0s) return std::nullopt;
  last_local_ = local;
  last_utc_ = utc;
  if (time.date.year == 0 && !log_.year_anchor) log_.year_anchor = local.count();
  return chrono::nanoseconds(utc).count();
}

std::optional<LogClock::Seconds> LogClock::midnight_of(const WrittenTime& time,
                                                       std::string_view earlier_text) {
  if (time.date.month == 0) {  // the day that puts it nearest to the time before
    const Seconds near = last_local_.value_or(Seconds(log_.year_anchor.value_or(now().count())));
    return chrono::round<chrono::days>(near - time.minute_of_day);
  }
  if (time.date.year == 0) return place_in_year(time.date, collectors_time_in(earlier_text));
  const WrittenDate date = order_day_and_month(time.date, time.head);
  const chrono::year_month_day day = date.in_year(date.year);
  return day.ok() ? std::optional(since_1970(day)) : std::nullopt;
}

WrittenDate LogClock::order_day_and_month(WrittenDate date, std::string_view text) {
  if (!date.may_be_swapped || date.day == date.month) return date;
  if (!day_comes_first_ && date.day <= 12 && date.month <= 12) {
    throw Ambiguous("the date " + in_quotes(take_word(text)) +
                    " is ambiguous: it could be day/month or month/day; give --date-order dmy or "
                    "mdy, or write dates as YYYY-MM-DD");
  }
  day_comes_first_ = day_comes_first_.value_or(date.day > 12);
  if (!*day_comes_first_) std::swap(date.day, date.month);
  return date;
}

// Midnight of `date`, in the year that puts it nearest to a known time. With none known, it is the
// date's last occurrence that is not in the future.
LogClock::Seconds LogClock::place_in_year(WrittenDate date,
                                          std::optional<Seconds> collectors_time) {
  std::optional<Seconds> near = collectors_time ? collectors_time : last_local_;
  if (!near && log_.year_anchor) near = Seconds(*log_.year_anchor);
  // Two days cover any zone and a clock that is a little off.
  const Seconds latest = near ? *near + kHalfYear : now() + 48h;
  int year = year_of(latest);
  if (since_1970(date.in_year(year)) > latest) --year;
  while (!near && !date.in_year(year).ok()) --year;
  if (!date.in_year(year).ok()) extra_leap_year_ = year;
  const bool follows_extra_day =
      extra_leap_year_ != 0 && std::pair(year, date.month) > std::pair(extra_leap_year_, 2);
  return since_1970(date.in_year(year)) + (follows_extra_day ? 24h : 0h);
}

std::optional<LogClock::Seconds> LogClock::offset_named(std::string_view zone_name, Seconds local) {
  constexpr size_t kMostNames = 8;
  if (zone_name.empty() || !zone_.name().empty()) return std::nullopt;
  if (const auto known = offsets_.find(zone_name); known != offsets_.end()) return known->second;
  if (offsets_.size() == kMostNames) return std::nullopt;
  const std::string name(zone_name);
  const std::optional<Seconds> offset = offsets_[name] = offset_of_abbreviation(name, local);
  if (!offset) {
    log_.warn("unknown_time_zone",
              name + " names no single time zone, so such times are read as UTC; give --timezone");
  }
  return offset;
}

}  // namespace dnscachesim::formats::log
