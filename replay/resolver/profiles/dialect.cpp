#include "replay/resolver/profiles/dialect.h"

#include <fmt/format.h>

#include <algorithm>

namespace dnscachesim::replay {
namespace {

using Form = Setting::Form;

std::string bytes_text(const Dialect& dialect, uint64_t bytes) {
  if (bytes == 0) return "unlimited";
  size_t unit = 0;
  for (; bytes % 1024 == 0 && unit + 1 < dialect.byte_units.size(); ++unit) bytes /= 1024;
  return fmt::format("{}{}", bytes, dialect.byte_units[unit]);
}

std::string value_text(const Dialect& dialect, const Setting& setting, Form form, uint64_t value) {
  if (form == Form::kBytes) return bytes_text(dialect, value);
  if (form == Form::kSeconds) return fmt::format("{}{}", value, dialect.seconds_unit);
  if (form == Form::kDuration) return fmt::format("{}s", value);
  if (form == Form::kPercent) return fmt::format("{}%", value);
  if (form == Form::kCount) return std::to_string(value);
  const bool has_own_words = !setting.switch_words.front().empty();
  return std::string((has_own_words ? setting.switch_words : dialect.switch_words).at(value));
}

}  // namespace

std::string Dialect::value_of(const Setting& setting, const Setting::Values& values) const {
  std::string text;
  for (size_t i = 0; i < values.size(); ++i)
    text += (i == 0 ? "" : " ") + value_text(*this, setting, setting.forms.at(i), values[i]);
  return text;
}

Lines Dialect::lines(const Assignments& assignments) const {
  Phrases phrases;
  for (const auto& [setting, values] : assignments) {
    phrases.push_back({name_of(*setting), value_of(*setting, values)});
    if (values.front() == 0) continue;
    for (const Setting::Companion& companion : setting->companions)
      phrases.push_back({companion.name, std::string(companion.value)});
  }
  return phrases.empty() ? Lines() : write(phrases);
}

Lines each_as(std::string_view pattern, const Phrases& phrases) {
  Lines lines;
  for (const Phrase& phrase : phrases)
    lines.push_back(fmt::format(fmt::runtime(pattern), phrase.name, phrase.value));
  return lines;
}

Lines nested_at(char separator, const Phrases& phrases) {
  Lines lines;
  for (const Phrase& phrase : phrases) {
    const size_t end = phrase.name.find(separator);
    if (end == std::string_view::npos) {
      lines.push_back(fmt::format("{}: {}", phrase.name, phrase.value));
      continue;
    }
    const std::string heading = fmt::format("{}:", phrase.name.substr(0, end));
    if (std::ranges::count(lines, heading) > 0) continue;
    Phrases members;
    for (const Phrase& other : phrases) {
      if (other.name.starts_with(phrase.name.substr(0, end + 1)))
        members.push_back({other.name.substr(end + 1), other.value});
    }
    lines.push_back(heading);
    for (const std::string& line : nested_at(separator, members)) lines.push_back("  " + line);
  }
  return lines;
}

}  // namespace dnscachesim::replay
