#include "formats/text/time_count.h"

#include <charconv>
#include <cmath>

#include "formats/event.h"
#include "formats/text/written_time.h"

namespace dnscachesim::formats {
namespace {

// Counts below this are seconds. It lies in the year 5138, and in 1973 as milliseconds.
constexpr uint64_t kLeastMilliseconds = 100'000'000'000;

std::optional<int64_t> scale_count(uint64_t whole, int64_t billionths) {
  if (whole <= kLastSecond) return static_cast<int64_t>(whole) * kNanosPerSecond + billionths;
  int64_t per_second = 1;
  for (uint64_t limit = kLeastMilliseconds; whole >= limit && per_second < kNanosPerSecond;
       limit *= 1000) {
    per_second *= 1000;
  }
  if (whole / per_second > kLastSecond) return std::nullopt;
  return static_cast<int64_t>(whole) * (kNanosPerSecond / per_second) + billionths / per_second;
}

}  // namespace

std::optional<int64_t> take_count(std::string_view& text) {
  uint64_t whole = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.data());
  return scale_count(whole, take_fraction(text).count());
}

std::optional<int64_t> time_from_count(double count) {
  if (!(count >= 0 && count < 9e18)) return std::nullopt;
  const double whole = std::floor(count);
  // A double holds today's time to about a quarter of a microsecond.
  return scale_count(static_cast<uint64_t>(whole), std::llround((count - whole) * 1e6) * 1000);
}

}  // namespace dnscachesim::formats
