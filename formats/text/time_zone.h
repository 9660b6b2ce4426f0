// Local time to UTC, by the system's table of time zones.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace date {
class time_zone;
}

namespace dnscachesim::formats {

class TimeZone {
 public:
  /// UTC.
  TimeZone() = default;
  /// Empty unless `name` is one such as Europe/Berlin.
  static std::optional<TimeZone> named(const std::string& name);

  /// Empty for the default.
  std::string name() const;

  /// Both count from 1970. A time that occurs twice, as summer time ends, is the one nearer `near`.
  std::chrono::seconds to_utc(std::chrono::seconds local, std::chrono::seconds near = {}) const;

 private:
  const date::time_zone* zone_ = nullptr;
};

/// East of UTC, if all zones that used an abbreviation such as CET around that time agree.
std::optional<std::chrono::seconds> offset_of_abbreviation(const std::string& abbreviation,
                                                           std::chrono::seconds around);

}  // namespace dnscachesim::formats
