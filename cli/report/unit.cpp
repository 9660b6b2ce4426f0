#include "cli/report/unit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <span>

#include "cli/base/text.h"
#include "cli/report/json.h"

namespace dnscachesim::cli {
namespace {

constexpr std::string_view kCountSteps[] = {"", "k", "M", "G", "T", "P", "E"};
constexpr std::string_view kBinarySteps[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
constexpr std::string_view kDecimalSteps[] = {" B", " KB", " MB", " GB", " TB", " PB", " EB"};
constexpr std::string_view kTimeSteps[] = {" ns", " µs", " ms", " s"};

/// Whether zeroes at the end of a fraction are written.
enum class Zeroes { kKept, kDropped };

std::string grouped(std::string digits) {
  const size_t first = digits.starts_with('-') ? 1 : 0;
  for (size_t at = std::min(digits.find('.'), digits.size()); at > first + 3;) {
    at -= 3;
    digits.insert(at, 1, ',');
  }
  return digits;
}

std::string fixed(double value, int decimals, Zeroes zeroes = Zeroes::kKept) {
  std::string text = fmt::format("{:.{}f}", value, decimals);
  if (zeroes == Zeroes::kDropped && decimals > 0) {
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
  }
  if (text.starts_with('-') && text.find_first_of("123456789") == std::string::npos) {
    text.erase(0, 1);
  }
  return grouped(text);
}

std::string three_digits(double value, Zeroes zeroes) {
  constexpr int kMostDecimals = 6;
  if (value == 0) return "0";
  // The factor allows for rounding up to the next power of ten.
  const int magnitude = static_cast<int>(std::floor(std::log10(std::abs(value) * 1.0005)));
  return fixed(value, std::clamp(2 - magnitude, 0, kMostDecimals), zeroes);
}

std::string stepped(double value, double base, std::span<const std::string_view> steps,
                    Zeroes zeroes) {
  size_t step = 0;
  for (; std::abs(value) >= base - 0.5 && step + 1 < steps.size(); ++step) value /= base;
  if (step == 0 && value == std::round(value)) zeroes = Zeroes::kDropped;
  return three_digits(value, zeroes) += steps[step];
}

/// One decimal, or more where that would pass for all or nothing.
std::string percent(double share) {
  const double margin = std::min(std::abs(share), std::abs(1 - share));
  if (margin == 0 || margin >= 0.0005) return fixed(100 * share, 1) + "%";
  return fixed(100 * share, margin >= 0.00005 ? 2 : 3) + "%";
}

std::string with_sign(double value, const std::string& text) {
  return value > 0 ? "+" + text : text;
}

/// The two largest parts, such as `2 h 5 min`.
std::string duration(double seconds) {
  struct Part {
    double seconds;
    std::string_view name;
  };
  constexpr Part kParts[] = {{86400, "d"}, {3600, "h"}, {60, "min"}, {1, "s"}};
  for (size_t i = 0; i + 1 < std::size(kParts); ++i) {
    const Part& major = kParts[i];
    const Part& minor = kParts[i + 1];
    if (std::round(seconds) < major.seconds) continue;
    const double total = std::round(seconds / minor.seconds) * minor.seconds;
    std::string text =
        fmt::format("{} {}", fixed(std::floor(total / major.seconds), 0), major.name);
    const double rest = std::fmod(total, major.seconds) / minor.seconds;
    return rest == 0 ? text : fmt::format("{} {:.0f} {}", text, rest, minor.name);
  }
  const bool is_in_millis = seconds != 0 && std::abs(seconds) < 0.9995;
  return is_in_millis ? three_digits(1000 * seconds, Zeroes::kDropped) + " ms"
                      : three_digits(seconds, Zeroes::kDropped) + " s";
}

std::string utc_time(double seconds) {
  constexpr double kYear10000 = 253402300800;
  if (std::abs(seconds) >= kYear10000) return fixed(seconds, 0);
  const auto whole = static_cast<std::time_t>(std::floor(seconds));
  std::tm parts{};
  gmtime_r(&whole, &parts);
  char text[64];
  return {text, std::strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S UTC", &parts)};
}

std::string show_number(double value, Unit unit, Zeroes zeroes) {
  switch (unit) {
    case Unit::kNone:
      return three_digits(value, value == std::round(value) ? Zeroes::kDropped : zeroes);
    case Unit::kCount:
      return fixed(value, 0);
    case Unit::kBytes:
      return stepped(value, 1024, kBinarySteps, zeroes);
    case Unit::kDecimalBytes:
      return stepped(value, 1000, kDecimalSteps, zeroes);
    case Unit::kEntryBytes:
      return fixed(value, 1, zeroes) + " B";
    case Unit::kShare:
      return percent(value);
    case Unit::kChange:
      return with_sign(value, percent(value));
    case Unit::kPoints:
      return with_sign(value, fixed(100 * value, 2, zeroes) + " pt");
    case Unit::kRatio:
      return three_digits(value, zeroes) + "×";
    case Unit::kSeconds:
      return duration(value);
    case Unit::kNanoseconds:
      return stepped(value, 1000, kTimeSteps, zeroes);
    case Unit::kPerSecond:
      return stepped(value, 1000, kCountSteps, zeroes) + "/s";
    case Unit::kTime:
      return utc_time(value);
  }
  return {};
}

std::string show_members(const Json& value, Unit unit) {
  std::vector<std::string> parts;
  for (const auto& [key, member] : value.items()) {
    parts.push_back(value.is_array() ? show(member, unit) : key + " " + show(member, unit));
  }
  return parts.empty() ? "none" : joined(parts, ", ");
}

}  // namespace

std::string show(const Json& value, Unit unit) {
  if (value.is_null()) return "–";
  if (value.is_string()) return value.get<std::string>();
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (!value.is_number()) return show_members(value, unit);
  if (!value.is_number_unsigned()) return show_number(value.get<double>(), unit, Zeroes::kKept);
  if (unit == Unit::kNone || unit == Unit::kCount)
    return grouped(std::to_string(value.get<uint64_t>()));
  return show_number(value.get<double>(), unit,
                     unit == Unit::kEntryBytes ? Zeroes::kDropped : Zeroes::kKept);
}

std::string show_brief(double value, Unit unit) {
  if (unit == Unit::kCount) return stepped(value, 1000, kCountSteps, Zeroes::kDropped);
  if (unit == Unit::kShare) return fixed(100 * value, 2, Zeroes::kDropped) + "%";
  return show_number(value, unit, Zeroes::kDropped);
}

std::string counted(const Json& count, std::string_view noun, std::string_view plural) {
  const std::string number = show(count, Unit::kCount);
  if (count == 1) return fmt::format("{} {}", number, noun);
  return plural.empty() ? fmt::format("{} {}s", number, noun)
                        : fmt::format("{} {}", number, plural);
}

std::string_view unit_name(Unit unit) {
  switch (unit) {
    case Unit::kNone:
      return "";
    case Unit::kCount:
      return "count";
    case Unit::kBytes:
    case Unit::kDecimalBytes:
    case Unit::kEntryBytes:
      return "bytes";
    case Unit::kShare:
    case Unit::kChange:
    case Unit::kPoints:
    case Unit::kRatio:
      return "ratio";
    case Unit::kSeconds:
    case Unit::kTime:
      return "seconds";
    case Unit::kNanoseconds:
      return "nanoseconds";
    case Unit::kPerSecond:
      return "per second";
  }
  return {};
}

}  // namespace dnscachesim::cli
