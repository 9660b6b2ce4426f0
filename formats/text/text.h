// Small steps over borrowed text. None of them allocates, unless it returns a string.
#pragma once

#include <algorithm>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "formats/text/search.h"

namespace dnscachesim::formats {

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
}
constexpr bool is_letter(char c) {
  return to_lower(c) >= 'a' && to_lower(c) <= 'z';
}
/// NUL counts, since fixed-width exports and truncated log files are padded with it.
constexpr bool is_blank(char c) {
  return c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == '\0');
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != kNotFound;
}

inline bool contains(std::string_view text, char wanted) {
  return size_before(text, is(wanted)) != text.size();
}

/// As `text.rfind(part)`, which goes a byte at a time. `part` is not empty.
inline size_t find_last(std::string_view text, std::string_view part) {
  for (;; text.remove_suffix(1)) {
    text = {text.data(), size_through_last(text, is(part.back()))};
    if (text.empty()) return kNotFound;
    if (text.size() >= part.size() && text[text.size() - part.size()] == part[0] &&
        text.ends_with(part))
      return text.size() - part.size();
  }
}

inline bool same_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// The `take` functions remove what they return or match from the front of `text`.
inline bool take(std::string_view& text, std::string_view prefix) {
  if (text.size() < prefix.size() || std::string_view(text.data(), prefix.size()) != prefix)
    return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// What precedes the first `separator`, which is dropped; all of `text` if it has none.
inline std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part(text.data(), size_before(text, is(separator)));
  text.remove_prefix(std::min(text.size(), part.size() + 1));
  return part;
}

inline std::string_view take_word(std::string_view& text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  return take_until(text, ' ');
}

/// What follows the last space of `text`.
inline std::string_view last_word(std::string_view text) {
  return text.substr(size_through_last(text, is(' ')));
}

/// Empty unless all of `text` is a number that fits.
template <typename Number>
std::optional<Number> to_number(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// The same for ports, IDs, codes and TTLs, of which a row has many. It is small enough to inline.
template <std::unsigned_integral Number>
requires(sizeof(Number) < sizeof(uint64_t)) std::optional<Number> to_number(std::string_view text) {
  uint64_t value = 0;
  for (const char c : text) {
    const unsigned digit = static_cast<uint8_t>(c) - unsigned{'0'};
    value = value * 10 + digit;
    if (digit > 9 || value > std::numeric_limits<Number>::max()) return std::nullopt;
  }
  if (text.empty()) return std::nullopt;
  return static_cast<Number>(value);
}

/// In lower case, and without any other character.
inline std::string letters_and_digits(std::string_view text) {
  std::string plain;
  for (const char c : text) {
    if (is_letter(c) || is_digit(c)) plain += to_lower(c);
  }
  return plain;
}

/// A short, printable copy of a log's text, for a message.
inline std::string in_quotes(std::string_view text) {
  constexpr size_t kLongest = 48;
  std::string copy = "\"";
  for (const char c : text.substr(0, kLongest)) copy += c >= ' ' && c <= '~' ? c : '?';
  return copy + (text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace dnscachesim::formats
