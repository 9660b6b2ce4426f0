// The parts of a written time. Each `take` function removes what it reads from the front of `text`.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace dnscachesim::formats::log {

/// Nanoseconds, and the digits that gave their fraction of a second, if any did.
struct ReadTime {
  int64_t nanoseconds = 0;
  std::string_view fraction;
};

/// A run of `least` to `most` digits, at most nine. Gives -1 and takes nothing if there is none.
int take_field(std::string_view& text, size_t least, size_t most);
/// One of `characters`.
bool take_any(std::string_view& text, std::string_view characters);

/// From 1, for an English name or its first three letters or more; else -1.
int take_month(std::string_view& text);
/// Of two or four digits; else -1.
int take_year(std::string_view& text);
/// Since midnight.
std::optional<ReadTime> take_time_of_day(std::string_view& text);
/// Seconds east of UTC; 0 if no offset follows.
int64_t take_zone(std::string_view& text);

/// A count of seconds since 1970, or of milli-, micro- or nanoseconds if it is too large for that.
std::optional<ReadTime> take_count(std::string_view& text);
/// The same as Unbound and the journal print it, or the journal's seconds since boot.
std::optional<ReadTime> take_count_in_prefix(std::string_view& text, bool in_brackets);
/// The same from a number, in nanoseconds.
std::optional<int64_t> time_from_count(double count);

/// Later digits of a fraction are ignored.
constexpr size_t kFractionDigits = 9;
/// What one in the nth decimal place stands for.
inline constexpr std::array<int64_t, kFractionDigits + 1> kBillionthsOfDigit{
    1'000'000'000, 100'000'000, 10'000'000, 1'000'000, 100'000, 10'000, 1000, 100, 10, 1};

/// What the digits after a decimal point stand for.
int64_t to_billionths(std::string_view digits);

}  // namespace dnscachesim::formats::log
