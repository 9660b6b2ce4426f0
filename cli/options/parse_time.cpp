#include "cli/options/parse_time.h"

#include <chrono>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/options/parse.h"
#include "formats/text/time_count.h"
#include "formats/text/written_time.h"

namespace dnscachesim::cli {
namespace {

namespace chrono = std::chrono;

constexpr int64_t kEarliestEpochNs =
    100'000'000 * formats::kNanosPerSecond;  // a smaller number is a duration

std::optional<int64_t> parse_date_and_time(std::string_view text, const formats::TimeZone& zone) {
  const std::string whole = std::string(text) + (text.find(':') == text.npos ? " 00:00" : "");
  const std::optional<formats::WrittenTime> time = formats::read_time_field(whole);
  if (!time || time->head.data() != whole.data() || !time->rest.empty()) return std::nullopt;
  const chrono::year_month_day day = time->date.in_year(time->date.year);
  if (time->date.year == 0 || time->date.may_be_swapped || !day.ok()) return std::nullopt;
  const chrono::seconds local = chrono::sys_days(day).time_since_epoch() + time->minute_of_day;
  const chrono::seconds utc = time->offset ? local - *time->offset : zone.to_utc(local);
  if (utc.count() < 0) return 0;
  return formats::to_time_ns(static_cast<uint64_t>(utc.count()), 0) + time->seconds.count();
}

std::optional<int64_t> parse_epoch_time(std::string_view text) {
  const std::optional<int64_t> time = formats::take_count(text);
  return text.empty() && time >= kEarliestEpochNs ? time : std::nullopt;
}

}  // namespace

replay::TimeBound parse_time_bound(std::string_view text, const formats::TimeZone& zone) {
  text = trimmed(text);
  if (const std::optional<int64_t> time = parse_epoch_time(text)) return {*time};
  // A bare number is a duration, though 20260801 could be a date.
  if (text.find('-') != std::string_view::npos) {
    if (const std::optional<int64_t> time = parse_date_and_time(text, zone)) return {*time};
  }
  try {
    return {parse_duration(text.substr(text.starts_with('+') ? 1 : 0)) * formats::kNanosPerSecond,
            true};
  } catch (const UsageError&) {
    throw UsageError(
        "'" + std::string(text) +
        "' is not a time such as 2026-08-01T12:00:00Z, 1785585600 or, from the start, 10m");
  }
}

}  // namespace dnscachesim::cli
