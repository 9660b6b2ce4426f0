#include "cli/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace dnscachesim::cli {
namespace {

struct Character {
  char32_t code = 0;  ///< 0 for a byte that is not valid UTF-8
  size_t size = 1;
};

/// RFC 3629 §3: overlong forms and surrogates are invalid.
Character first_character(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const size_t size = std::countl_one(lead);
  if (size == 0) return {lead, 1};
  if (size == 1 || size > 4 || size > text.size()) return {};
  char32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return {};
    code = code << 6 | (byte & 0x3F);
  }
  constexpr char32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  if (code < kLeast[size] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return {};
  return {code, size};
}

bool steers_the_display(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x200E || code == 0x200F ||
         (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

/// Combining accents take no column; Hangul, CJK, full-width forms and emoji take two.
size_t columns(char32_t code) {
  if (code >= 0x300 && code < 0x370) return 0;
  const bool wide = (code >= 0x2E80 && code < 0xD7A4) || (code >= 0xFF01 && code <= 0xFF60) ||
                    (code >= 0x1F300 && code < 0x40000);
  return wide ? 2 : 1;
}

std::string padding(std::string_view text, size_t width) {
  return repeated(" ", width - std::min(width, display_width(text)));
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::string capitalized(std::string_view text) {
  std::string result(text);
  if (!result.empty() && result[0] >= 'a' && result[0] <= 'z') result[0] -= 'a' - 'A';
  return result;
}

std::string in_words(std::string key) {
  if (!key.starts_with('_') && key.find('.') == std::string::npos) {
    std::ranges::replace(key, '_', ' ');
  }
  return key;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string joined_briefly(std::vector<std::string> parts, std::string_view separator) {
  constexpr size_t kMostParts = 5;
  if (const size_t count = parts.size(); count > kMostParts) {
    parts.resize(kMostParts);
    parts.push_back(fmt::format("and {} more", count - kMostParts));
  }
  return joined(parts, separator);
}

std::string repeated(std::string_view text, size_t times) {
  std::string result;
  for (size_t i = 0; i < times; ++i) result += text;
  return result;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    if (steers_the_display(code)) {
      for (const char byte : text.substr(0, size)) {
        result += fmt::format("\\x{:02x}", static_cast<uint8_t>(byte));
      }
    } else {
      result += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return result;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    width += columns(code);
    text.remove_prefix(size);
  }
  return width;
}

std::string padded_right(std::string_view text, size_t width) {
  return std::string(text) + padding(text, width);
}

std::string padded_left(std::string_view text, size_t width) {
  return padding(text, width) += text;
}

std::vector<std::string> wrapped(std::string_view text, size_t width) {
  std::vector<std::string> lines;
  while (!(text = trimmed(text)).empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(word.size());
    if (lines.empty() || display_width(lines.back()) + 1 + display_width(word) > width) {
      lines.emplace_back(word);
    } else {
      (lines.back() += ' ') += word;
    }
  }
  return lines;
}

}  // namespace dnscachesim::cli
