#include "formats/text/time_zone.h"

#include <date/tz.h>

#include <set>

namespace dnscachesim::formats {

using std::chrono::seconds;

std::optional<TimeZone> TimeZone::named(const std::string& name) try {
  TimeZone found;
  found.zone_ = date::locate_zone(name);
  return found;
} catch (const std::runtime_error&) {
  return std::nullopt;
}

std::string TimeZone::name() const {
  return zone_ != nullptr ? zone_->name() : std::string();
}

seconds TimeZone::to_utc(seconds local, seconds near) const {
  if (zone_ == nullptr) return local;
  const date::local_info info = zone_->get_info(date::local_seconds(local));
  const seconds first = local - info.first.offset;
  if (info.result != date::local_info::ambiguous) return first;
  const seconds second = local - info.second.offset;
  return std::chrono::abs(second - near) < std::chrono::abs(first - near) ? second : first;
}

std::optional<seconds> offset_of_abbreviation(const std::string& abbreviation, seconds around) {
  std::set<seconds> offsets;
  for (const date::time_zone& zone : date::get_tzdb().zones) {
    for (const date::days shift : {date::days(-1), date::days(1)}) {
      const date::sys_info info = zone.get_info(date::sys_seconds(around + shift));
      if (info.abbrev == abbreviation) offsets.insert(info.offset);
    }
  }
  return offsets.size() == 1 ? std::optional(*offsets.begin()) : std::nullopt;
}

}  // namespace dnscachesim::formats
