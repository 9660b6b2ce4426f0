#include "cli/setup/counters/samples.h"

#include <charconv>
#include <cmath>

#include "cli/base/text.h"

namespace dnscachesim::cli {
namespace {

// Takes a number that is a word of its own off the front of `text`.
std::optional<double> take_numeric_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  double number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
  text = trimmed(text.substr(word.size()));
  return std::isfinite(number) && number >= 0 ? std::optional(number) : std::nullopt;
}

}  // namespace

Samples::Samples(const TextFile& file) {
  bool is_named_stats = false;
  for (size_t number = 1; number <= file.line_count(); ++number) {
    const std::string_view line = file.line(number);
    if (line.starts_with("+++ Statistics Dump +++")) {
      is_named_stats = true;
      values_.clear();  // a dump leaves out the counters that are 0
    } else if (is_named_stats) {
      read_named_stats(line);
    } else if (!line.starts_with('#')) {
      read_plain(line);
    }
  }
}

void Samples::read_plain(std::string_view line) {
  const size_t name_end = line.find_first_of("={ \t");
  if (name_end == kNotFound) return;
  const size_t labels_end = line[name_end] == '{' ? line.rfind('}') : name_end;
  if (labels_end == kNotFound || labels_end < name_end) return;
  std::string_view rest = trimmed(line.substr(labels_end + 1));
  if (const std::optional<double> value = take_numeric_word(rest)) {
    values_[std::string(line.substr(0, name_end))]
           [std::string(line.substr(name_end, labels_end - name_end))] = *value;
  }
}

// The view `_bind` answers questions about the server itself.
void Samples::read_named_stats(std::string_view line) {
  if (line.starts_with("++ ")) {
    section_ = line.substr(3, line.rfind(" ++") - 3);
    view_.clear();
  } else if (line.starts_with('[')) {
    view_ = line;
  } else if (const auto value = take_numeric_word(line);
             value && !view_.starts_with("[View: _bind")) {
    // Views that share a cache each print it, as `[View: NAME (Cache: NAME)]`.
    const size_t cache = view_.find("(Cache: ");
    values_[section_ + '/' + std::string(line)][view_.substr(cache == kNotFound ? 0 : cache)] =
        *value;
  }
}

std::optional<double> Samples::sum(std::string_view selector) const {
  const size_t brace = selector.find('{');
  const auto found = values_.find(selector.substr(0, brace));
  if (found == values_.end()) return std::nullopt;
  const std::string_view label = brace == kNotFound ? "" : selector.substr(brace + 1);
  std::optional<double> total;
  for (const auto& [labels, value] : found->second) {
    if (labels.find(label) != kNotFound) total = total.value_or(0) + value;
  }
  return total;
}

}  // namespace dnscachesim::cli
