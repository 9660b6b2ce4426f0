#include "cli/base/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdint>

namespace dnscachesim::cli {
namespace {

struct Character {
  utf8proc_int32_t code = 0;  ///< 0 for a byte that is not valid UTF-8
  size_t size = 1;
};

Character first_character(std::string_view text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t size = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  return size > 0 ? Character{code, static_cast<size_t>(size)} : Character{};
}

bool steers_the_display(utf8proc_int32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x200E || code == 0x200F ||
         (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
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

std::string as_utf8(char32_t code) {
  utf8proc_uint8_t bytes[4];
  return {bytes, bytes + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes)};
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
    width += utf8proc_charwidth(code);
    text.remove_prefix(size);
  }
  return width;
}

std::string shortened(std::string_view text, size_t width) {
  if (display_width(text) <= width) return std::string(text);
  size_t end = 0;
  for (size_t used = 0;;) {
    const auto [code, size] = first_character(text.substr(end));
    used += utf8proc_charwidth(code);
    if (used >= width) return std::string(text.substr(0, end)) + "…";
    end += size;
  }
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
