#include "formats/text/written_time.h"

#include <date/date.h>

#include <array>
#include <sstream>
#include <vector>

#include "formats/text/text.h"

namespace dnscachesim::formats {
namespace {

using namespace std::chrono_literals;
using Fields = date::fields<std::chrono::seconds>;

// Reads a start of `text`, and gives its size.
std::optional<size_t> scan(std::string_view text, const char* format, Fields& fields,
                           std::chrono::minutes* offset = nullptr) {
  std::istringstream stream{std::string(text)};
  if (!date::from_stream(stream, format, fields, static_cast<std::string*>(nullptr), offset))
    return std::nullopt;
  return text.size() - static_cast<size_t>(stream.rdbuf()->in_avail());
}

std::optional<WrittenDate> scan_date(std::string_view text, const char* format) {
  Fields fields;
  if (scan(text, format, fields) != text.size()) return std::nullopt;
  const date::year_month_day day = fields.ymd;
  if (!(day.month() / day.day()).ok()) return std::nullopt;
  int year = day.year().ok() ? static_cast<int>(day.year()) : 0;
  if (day.year().ok() && year < 100 && !std::string_view(format).starts_with("%Y")) year += 2000;
  if (day.year().ok() && year < 1000) return std::nullopt;
  return WrittenDate{year, static_cast<int>(unsigned{day.month()}),
                     static_cast<int>(unsigned{day.day()})};
}

std::optional<WrittenDate> read_date(std::string_view text) {
  // A space in a format stands for any punctuation, or none. The last is klog's.
  constexpr std::array kFormats{"%Y %m %d", "%b %d", "%d %b %Y", "%b %d %Y", "I%m%d"};
  if (text.empty()) return std::nullopt;
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](char c) { return contains("-/.,", c); }, ' ');
  if (const size_t month = plain.find("Sept "); month != kNotFound) plain.erase(month + 3, 1);
  for (const char* format : kFormats) {
    if (const std::optional<WrittenDate> date = scan_date(plain, format)) return date;
  }
  if (!contains(plain, ' ')) return std::nullopt;
  std::optional<WrittenDate> date = scan_date(plain, "%d %m %Y");
  if (contains(text, '.')) return date;  // no country writes month.day.year
  if (!date) {
    date = scan_date(plain, "%m %d %Y");
    if (date) std::swap(date->day, date->month);
  }
  if (date) date->may_be_swapped = true;
  return date;
}

// Without what joins a date to its time of day.
std::string_view without_joint(std::string_view text) {
  while (!text.empty() && contains(" \t,.:_@", text.back())) text.remove_suffix(1);
  const bool has_t =
      text.size() > 1 && to_lower(text.back()) == 't' && is_digit(text[text.size() - 2]);
  return text.substr(0, text.size() - (has_t ? 1 : 0));
}

// The ends of `text` that start at a word, the shortest first.
std::vector<std::string_view> possible_dates(std::string_view text) {
  constexpr size_t kLongest = sizeof "September 30, 2026";
  std::vector<std::string_view> ends;
  for (size_t size = 1; size <= std::min(text.size(), kLongest); ++size) {
    const size_t start = text.size() - size;
    if (text[start] != ' ' && (start == 0 || contains(" \t[(>=\"'", text[start - 1])))
      ends.push_back(text.substr(start));
  }
  return ends;
}

struct HalfOfDay {
  std::string_view mark;  // in lower case
  bool is_afternoon;
};

constexpr auto kHalvesOfDay = std::to_array<HalfOfDay>({
    {"am", false},    {"pm", true},     {"a.m.", false}, {"p.m.", true},  {"a.m", false},
    {"p.m", true},    {"a. m.", false}, {"p. m.", true}, {"sa", false},   {"ch", true},
    {"vorm.", false}, {"nachm.", true}, {"π.μ.", false}, {"μ.μ.", true},  {"πμ", false},
    {"μμ", true},     {"上午", false},  {"下午", true},  {"午前", false}, {"午後", true},
    {"오전", false},  {"오후", true},   {"ص", false},    {"م", true},
});

bool ends_word(std::string_view rest) {
  return rest.empty() || !(is_letter(rest[0]) || is_digit(rest[0]));
}

// Some languages put it before the time of day, and others after.
std::optional<bool> take_afternoon(std::string_view& before, std::string_view& after) {
  const std::string_view next = after.substr(std::min(after.find_first_not_of(' '), after.size()));
  for (const auto& [mark, is_afternoon] : kHalvesOfDay) {
    if (same_ignoring_case(next.substr(0, mark.size()), mark) &&
        (next.size() == mark.size() || contains(" \t,:+])\"", next[mark.size()]))) {
      after = next.substr(mark.size());
      return is_afternoon;
    }
    if (before.size() > mark.size() && same_ignoring_case(last_word(before), mark)) {
      before = without_joint(before.substr(0, before.size() - mark.size()));
      return is_afternoon;
    }
  }
  return std::nullopt;
}

std::optional<std::chrono::seconds> take_offset(std::string_view& text) {
  std::optional<std::chrono::seconds> found;
  std::string_view rest = text;
  take(rest, " ");
  if ((take(rest, "UTC") || take(rest, "GMT") || take(rest, "Z") || take(rest, "z")) &&
      ends_word(rest)) {
    text = rest;
    found = 0s;
  }
  if (!rest.starts_with('+') && !rest.starts_with('-')) return found;
  for (const char* format : {"%Ez", "%z"}) {
    Fields unused;
    std::chrono::minutes offset{};
    const std::optional<size_t> size = scan(rest, format, unused, &offset);
    if (!size || !ends_word(rest.substr(*size)) || std::chrono::abs(offset) >= 24h) continue;
    text = rest.substr(*size);
    return offset;
  }
  return found;
}

// As ctime(3) has it.
int take_late_year(std::string_view& text) {
  std::string_view rest = text;
  const int year = take(rest, " ") ? to_number<uint16_t>(rest.substr(0, 4)).value_or(0) : 0;
  if (year < 1970 || (rest.size() > 4 && !contains(" ]", rest[4]))) return 0;
  text = rest.substr(4);
  return year;
}

std::string_view zone_name_in(std::string_view rest) {
  const std::string_view word = rest.starts_with(' ') ? take_word(rest) : std::string_view();
  const bool fits = word.size() >= 3 && word.size() <= 5 &&
                    std::ranges::all_of(word, [](char c) { return c >= 'A' && c <= 'Z'; });
  return fits ? word : std::string_view();
}

// In running text the shortest date counts, since a number may precede `Mar 14`.
enum class Extent : uint8_t { kShortest, kLongest };

// `colon` follows the hour.
std::optional<WrittenTime> read_time(std::string_view text, size_t colon, Extent extent) {
  const size_t hour = colon - (colon >= 2 && is_digit(text[colon - 2]) ? 2 : 1);
  const size_t seconds = colon + 3;
  Fields clock;
  if (scan(text.substr(hour, seconds - hour), "%H:%M", clock) != seconds - hour ||
      !clock.tod.in_conventional_range()) {
    return std::nullopt;
  }
  WrittenTime time{.minute_of_day = clock.tod.hours() + clock.tod.minutes(),
                   .rest = text.substr(seconds)};
  time.seconds = take_seconds(time.rest);
  if (time.seconds >= 61s) return std::nullopt;
  const std::string_view after_seconds = time.rest;

  std::string_view before = without_joint(text.substr(0, hour));
  const std::optional<bool> is_afternoon = take_afternoon(before, time.rest);
  time.offset = take_offset(time.rest);

  std::vector<std::string_view> dates = possible_dates(before);
  if (extent == Extent::kLongest) std::ranges::reverse(dates);
  const auto date = std::ranges::find_if(dates, [&](std::string_view candidate) {
    time.date = read_date(candidate).value_or(WrittenDate());
    return time.date.month != 0;
  });
  if (date == dates.end() && (hour != 0 || extent == Extent::kLongest)) return std::nullopt;
  // In syslog's header, which has no year, such a word is the name of a host.
  const bool is_syslogs =
      extent == Extent::kShortest && time.date.month != 0 && time.date.year == 0;
  if (is_afternoon && is_syslogs) time.rest = after_seconds;
  if (is_afternoon && !is_syslogs && time.minute_of_day < 13h)
    time.minute_of_day = time.minute_of_day % 12h + (*is_afternoon ? 12h : 0h);
  if (date != dates.end() && time.date.year == 0) time.date.year = take_late_year(time.rest);
  time.zone_name = zone_name_in(time.rest);
  time.head = {date != dates.end() ? date->data() : text.data(), text.data() + seconds};
  time.tail = after_seconds.substr(0, after_seconds.size() - time.rest.size());
  return time;
}

bool has_two_digits_at(std::string_view text, size_t at) {
  return at + 2 <= text.size() && is_digit(text[at]) && is_digit(text[at + 1]) &&
         (at + 2 == text.size() || !is_digit(text[at + 2]));
}

// The colon of the first `h:mm`. In Apache's times, one follows the year too.
size_t find_first_hour(std::string_view text) {
  for (size_t at = text.find(':', 1); at != kNotFound; at = text.find(':', at + 1)) {
    const bool follows_year = at >= 3 && to_number<uint16_t>(text.substr(at - 3, 3));
    if (is_digit(text[at - 1]) && !follows_year && has_two_digits_at(text, at + 1)) return at;
  }
  return kNotFound;
}

}  // namespace

std::optional<WrittenTime> read_time_field(std::string_view text) {
  const size_t colon = find_first_hour(text);
  return colon != kNotFound ? read_time(text, colon, Extent::kLongest) : std::nullopt;
}

size_t find_last_seconds(std::string_view text) {
  constexpr size_t kShortestStart = sizeof "h:mm" - 1;
  for (size_t end = text.size(); (end = size_through_last({text.data(), end}, is(':'))) != 0;) {
    const size_t colon = --end;
    if (colon >= kShortestStart && text[colon - 3] == ':' && is_digit(text[colon - 4]) &&
        has_two_digits_at(text, colon - 2) && has_two_digits_at(text, colon + 1)) {
      return colon;
    }
  }
  return kNotFound;
}

std::optional<WrittenTime> read_time_around(std::string_view text, size_t colon) {
  return read_time(text, colon - 3, Extent::kShortest);
}

std::chrono::nanoseconds take_seconds(std::string_view& text) {
  if (!text.starts_with(':') || !has_two_digits_at(text, 1)) return {};
  const std::chrono::seconds whole((text[1] - '0') * 10 + (text[2] - '0'));
  text.remove_prefix(3);
  return whole + take_fraction(text);
}

std::chrono::nanoseconds take_fraction(std::string_view& text) {
  static constexpr std::array<int64_t, 9> kPlaces{
      100'000'000, 10'000'000, 1'000'000, 100'000, 10'000, 1000, 100, 10, 1};
  if (text.size() < 2 || (text[0] != '.' && text[0] != ',') || !is_digit(text[1])) return {};
  int64_t billionths = 0;
  size_t size = 1;
  for (; size < text.size() && is_digit(text[size]); ++size) {
    if (size <= kPlaces.size()) billionths += (text[size] - '0') * kPlaces[size - 1];
  }
  text.remove_prefix(size);
  return std::chrono::nanoseconds(billionths);
}

std::string_view foreign_month_in(std::string_view text) {
  const size_t colon = find_first_hour(text);
  if (colon == kNotFound) return {};
  const std::string_view before = text.substr(0, colon);
  const size_t end = before.find_last_not_of("0123456789 ,./-:") + 1;
  const size_t start = end == 0 ? 0 : before.find_last_of("0123456789 ./->[", end - 1) + 1;
  const std::string_view word = before.substr(start, end - start);
  return word.size() >= 3 && !scan_date(std::string(word) + " 1", "%b %d") ? word
                                                                           : std::string_view();
}

}  // namespace dnscachesim::formats
