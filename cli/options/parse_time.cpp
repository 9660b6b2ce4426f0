#include "cli/options/parse_time.h"

#include <chrono>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/options/parse.h"

namespace dnscachesim::cli {
namespace {

constexpr double kEarliestEpochTime = 1e8;  // a smaller number is a duration

// Takes pieces off the front of a text, and remembers whether all were as expected.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool take(std::string_view literal) {
    if (!rest_.starts_with(literal)) return false;
    rest_.remove_prefix(literal.size());
    return true;
  }

  int number(size_t digits, int most) {
    int value = 0;
    for (size_t i = 0; i < digits; ++i) {
      sound_ = sound_ && at_digit();
      if (sound_) value = 10 * value + take_digit();
    }
    sound_ = sound_ && value <= most;
    return value;
  }

  int number_after(std::string_view separator, int most) {
    sound_ = sound_ && take(separator);
    return number(2, most);
  }

  uint32_t nanoseconds() {
    uint32_t value = 0;
    for (uint32_t place = 100'000'000; at_digit(); place /= 10)
      value += place * static_cast<uint32_t>(take_digit());
    return value;
  }

  bool ended_well() const { return sound_ && rest_.empty(); }

 private:
  bool at_digit() const { return !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9'; }
  int take_digit() {
    const int digit = rest_[0] - '0';
    rest_.remove_prefix(1);
    return digit;
  }

  std::string_view rest_;
  bool sound_ = true;
};

int seconds_east_of_utc(Scanner& scanner) {
  scanner.take(" ");
  const int sign = scanner.take("+") ? 1 : scanner.take("-") ? -1 : 0;
  if (sign == 0) {
    if (!scanner.take("Z")) scanner.take("UTC");
    return 0;
  }
  const int hours = scanner.number(2, 23);
  scanner.take(":");
  return sign * 60 * (60 * hours + (scanner.ended_well() ? 0 : scanner.number(2, 59)));
}

std::optional<int64_t> parse_date_and_time(std::string_view text) {
  namespace chrono = std::chrono;
  Scanner scanner(text);
  const int year = scanner.number(4, 9999);
  const int month = scanner.number_after("-", 12);
  const chrono::year_month_day date = chrono::year(year) / month / scanner.number_after("-", 31);
  int64_t seconds = chrono::sys_seconds(chrono::sys_days(date)).time_since_epoch().count();
  uint32_t nanoseconds = 0;
  if (scanner.take("T") || scanner.take(" ")) {
    seconds += int64_t{3600} * scanner.number(2, 23);
    seconds += int64_t{60} * scanner.number_after(":", 59);
    if (scanner.take(":")) seconds += scanner.number(2, 60);
    if (scanner.take(".")) nanoseconds = scanner.nanoseconds();
    seconds -= seconds_east_of_utc(scanner);
  }
  if (!scanner.ended_well() || !date.ok()) return std::nullopt;
  return formats::to_time_ns(static_cast<uint64_t>(std::max<int64_t>(seconds, 0)), nanoseconds);
}

std::optional<int64_t> parse_epoch_time(std::string_view text) {
  const std::string_view whole = text.substr(0, text.find('.'));
  if (whole.empty() || whole.find_first_not_of("0123456789") != std::string_view::npos)
    return std::nullopt;
  const double seconds = parse_number(whole);
  Scanner fraction(text.substr(whole.size()));
  const uint32_t nanoseconds = fraction.take(".") ? fraction.nanoseconds() : 0;
  if (!fraction.ended_well() || seconds < kEarliestEpochTime || seconds > formats::kLastSecond)
    return std::nullopt;
  return formats::to_time_ns(static_cast<uint64_t>(seconds), nanoseconds);
}

}  // namespace

replay::TimeBound parse_time_bound(std::string_view text) {
  text = trimmed(text);
  if (const std::optional<int64_t> time = parse_date_and_time(text)) return {*time};
  if (const std::optional<int64_t> time = parse_epoch_time(text)) return {*time};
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
