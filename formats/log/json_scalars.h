// Finds where the strings and numbers in a line of JSON end, and checks them (RFC 8259 §6, §7).
// The usual ones are read here; simdjson checks and unescapes the rest.
#pragma once

#include <deque>
#include <memory>
#include <string>

#include "formats/log/json_value.h"

namespace dnscachesim::formats::log {

/// The `read` functions need `kLanes` NULs after the line. They set `content` and return the end of
/// the value, or null if there is no valid one.
class JsonScalars {
 public:
  JsonScalars();
  ~JsonScalars();

  /// `first` follows the opening quote.
  const char* read_string(const char* first, std::string_view& content) {
    const auto ends_plain_text = [](auto c) { return (c == '"') | (c == '\\') | (c < ' '); };
    const char* end = find(first, ends_plain_text);
    if (*end != '"') [[unlikely]]
      return read_unusual_string(first, content);
    content = {first, end};
    return end + 1;
  }

  const char* read_number(const char* first, std::string_view& content) {
    constexpr size_t kMostSafeDigits = 18;
    const char* end = skip_digits(first);
    const auto digits = static_cast<size_t>(end - first);
    const bool is_plain = digits == 1 || (digits - 1 < kMostSafeDigits && *first != '0');
    if (*end == '.' && is_digit(end[1])) end = skip_digits(end + 1);
    if (!is_plain || (*end | ' ') == 'e') [[unlikely]]
      return read_unusual_number(first, content);
    content = {first, end};
    return end;
  }

  /// Whether all of `text` is one JSON value.
  bool is_valid(std::string_view text);

  /// Ends the life of the strings that were unescaped.
  void clear() {
    if (!unescaped_.empty()) unescaped_.clear();
  }

 private:
  template <typename Test>
  static const char* find(const char* at, Test test) {
    for (;; at += kLanes) {
      if (const unsigned bits = bits_of(test(load<Lanes>(at)))) return at + std::countr_zero(bits);
    }
  }
  static const char* skip_digits(const char* at) {
    return find(at, [](auto c) { return (c < '0') | (c > '9'); });
  }

  const char* read_unusual_string(const char* first, std::string_view& content);
  const char* read_unusual_number(const char* first, std::string_view& content);

  struct Library;
  std::unique_ptr<Library> library_;
  std::deque<std::string> unescaped_;
};

}  // namespace dnscachesim::formats::log
