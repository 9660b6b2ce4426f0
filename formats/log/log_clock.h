// The times of one log, in nanoseconds since 1970.
#pragma once

#include <map>
#include <stdexcept>

#include "formats/reader.h"
#include "formats/text/written_time.h"

namespace dnscachesim::formats::log {

/// Text that has two readings with different results. The reader adds the file and line.
class Ambiguous : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Takes the times in order: earlier ones settle what later ones leave out, which may be the year,
/// the date, the order of day and month, and which pass of a repeated hour is meant.
class LogClock {
 public:
  /// Both must outlive this.
  LogClock(const ReadOptions& options, ReadLog& log)
      : zone_(options.time_zone), log_(log), day_comes_first_(options.day_comes_first) {}

  /// A field that holds a time and nothing else.
  std::optional<int64_t> read_field(std::string_view text);

  /// The last time in what precedes a message: the program's own, if a collector added another.
  std::optional<int64_t> read_prefix(std::string_view prefix);

 private:
  using Seconds = std::chrono::seconds;

  // Most times differ from the one before in their seconds alone, and need no calendar.
  struct LastMinute {
    std::string head;
    std::string tail;
    int64_t start_ns = 0;
  };

  std::optional<int64_t> read_written_field(std::string_view text);
  std::optional<int64_t> read_written(std::string_view prefix, size_t colon);
  std::optional<int64_t> start_of_minute(const WrittenTime& time, std::string_view earlier_text);
  std::optional<Seconds> midnight_of(const WrittenTime& time, std::string_view earlier_text);
  WrittenDate order_day_and_month(WrittenDate date, std::string_view text);
  Seconds place_in_year(WrittenDate date, std::optional<Seconds> collectors_time);
  std::optional<Seconds> offset_named(std::string_view zone_name, Seconds local);

  TimeZone zone_;
  ReadLog& log_;
  std::optional<bool> day_comes_first_;
  std::optional<Seconds> last_local_;
  Seconds last_utc_{};
  int extra_leap_year_ = 0;  // an assumed common year in which 29 February was logged
  std::map<std::string, std::optional<Seconds>, std::less<>> offsets_;
  LastMinute field_;
  LastMinute prefix_;
};

}  // namespace dnscachesim::formats::log
