// Times as logs spell them. One without a zone is read as UTC, whatever this machine's zone is.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "formats/log/time_text.h"

namespace dnscachesim::formats::log {

/// Text that has two readings with different results. The reader adds the file and line.
class Ambiguous : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reads the times of one log, in order: earlier ones settle the year and the order of day and
/// month for later ones. Results are nanoseconds since 1970.
class LogClock {
 public:
  /// `year_anchor` is a time in seconds that the logs of one run share. A first date with no year
  /// takes the year that is nearest to it. If it is unset, that date takes the last year that does
  /// not put it in the future, and sets it.
  explicit LogClock(std::optional<int64_t>& year_anchor) : year_anchor_(year_anchor) {}

  /// A field that holds a time and nothing else.
  std::optional<int64_t> read_field(std::string_view text) {
    const int64_t time = time_like_last(text);
    return time != kUnlike ? time : remember(text, scan_field(text));
  }

  /// The last time in what precedes a message: the program's own, if a collector added another.
  std::optional<int64_t> read_prefix(std::string_view prefix) {
    const int64_t time = time_like_last(prefix);
    return time != kUnlike ? time : remember(prefix, scan_prefix(prefix));
  }

 private:
  static constexpr int64_t kUnlike = -1;

  struct Date {
    int year = 0;  // 0 if the log has none
    int month = 0;
    int day = 0;
  };

  struct LastText {
    std::string head;  // before the digits of the fraction
    std::string tail;
    bool has_fraction = false;
    int64_t without_fraction = kUnlike;
  };

  int64_t time_like_last(std::string_view text) const;
  std::optional<int64_t> remember(std::string_view text, const std::optional<ReadTime>& time);

  std::optional<ReadTime> scan_field(std::string_view text);
  std::optional<ReadTime> scan_prefix(std::string_view prefix);
  std::optional<ReadTime> take_time(std::string_view& text);
  std::optional<Date> take_date(std::string_view& text);
  std::optional<Date> order_day_and_month(Date date, std::string_view text);
  std::optional<int64_t> place_in_year(Date date, int64_t second_of_day);

  std::optional<int64_t>& year_anchor_;
  std::optional<int64_t> last_yearless_;  // seconds
  int extra_leap_year_ = 0;               // an assumed common year in which 29 February was logged
  std::optional<bool> day_comes_first_;
  LastText last_;
};

}  // namespace dnscachesim::formats::log
