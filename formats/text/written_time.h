// Dates and times as people and programs write them, through the date library.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace dnscachesim::formats {

struct WrittenDate {
  int year = 0;   ///< 0 if there is none
  int month = 0;  ///< 0 if there is no date at all
  int day = 0;
  /// As in 3/4/2026, where the writer's country decides which comes first. `day` has the first.
  bool may_be_swapped = false;

  /// Not `ok` if there is no such day.
  std::chrono::year_month_day in_year(int any_year) const {
    return std::chrono::year(any_year) / month / day;
  }
};

/// Its texts are parts of the one that it was read from.
struct WrittenTime {
  WrittenDate date;
  std::chrono::minutes minute_of_day{};
  std::chrono::nanoseconds seconds{};
  std::optional<std::chrono::seconds> offset;  ///< east of UTC
  std::string_view zone_name;                  ///< such as CET, if one seems to follow

  std::string_view head;  ///< from the date up to the seconds
  std::string_view tail;  ///< what was understood after the seconds
  std::string_view rest;  ///< all after that
};

/// A text that is a date and a time of day, perhaps after a weekday or in brackets.
std::optional<WrittenTime> read_time_field(std::string_view text);

/// The offset of the colon before the seconds, in the last `h:mm:ss` of `text`, or `npos`.
size_t find_last_seconds(std::string_view text);
/// The time around such a colon. It lacks a date only if it starts the text.
std::optional<WrittenTime> read_time_around(std::string_view text, size_t colon);

/// Takes `:ss` and any fraction off the front of `text`, if they are there.
std::chrono::nanoseconds take_seconds(std::string_view& text);
/// Takes a decimal point or comma and its digits, of which nine count.
std::chrono::nanoseconds take_fraction(std::string_view& text);

/// The word that stands where a month would, in a text whose date cannot be read. May be empty.
std::string_view foreign_month_in(std::string_view text);

}  // namespace dnscachesim::formats
