// Small operations on UTF-8 text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dnscachesim::cli {

constexpr std::string_view kDigits = "0123456789";
constexpr size_t kNotFound = std::string_view::npos;

std::string_view trimmed(std::string_view text);
/// These two change ASCII letters only.
std::string lower_case(std::string_view text);
std::string capitalized(std::string_view text);
/// `first_seen` as `first seen`. A DNS name stays as it is.
std::string in_words(std::string key);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
/// The first five of `parts`, and then `and N more`.
std::string joined_briefly(std::vector<std::string> parts, std::string_view separator);
std::string repeated(std::string_view text, size_t times);

std::string as_utf8(char32_t code);
/// `text` with control codes, direction overrides and invalid UTF-8 spelt out as `\xNN`.
std::string printable(std::string_view text);

/// Columns that printable text takes on a terminal: two for a wide character, none for an accent.
size_t display_width(std::string_view text);
/// `text`, cut and ended with an ellipsis if it takes more than `width` columns.
std::string shortened(std::string_view text, size_t width);
std::string padded_right(std::string_view text, size_t width);
std::string padded_left(std::string_view text, size_t width);
/// Lines of at most `width` columns, broken at spaces. A longer word gets a line to itself.
std::vector<std::string> wrapped(std::string_view text, size_t width);

}  // namespace dnscachesim::cli
