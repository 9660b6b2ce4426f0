#include "cli/setup/setting_values.h"

#include <fmt/format.h>

#include <regex>
#include <sstream>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/options/parse.h"

namespace dnscachesim::cli {
namespace {

using replay::Setting;
using Form = Setting::Form;

// Resolvers mean 2^20 by `1m`, `1M`, `1MB` and Lua's `1 * MB` alike.
uint64_t parse_size(std::string_view text) {
  std::string size = lower_case(text);
  std::erase_if(size, [](char c) { return c == ' ' || c == '*'; });
  if (size == "unlimited") return 0;
  if (size.ends_with('%') || size == "default")
    throw UsageError(fmt::format("{} depends on the server's memory; give it in bytes", text));
  if (size.ends_with('b') && !size.ends_with("ib")) size.pop_back();
  return parse_bytes(size);
}

// BIND takes ISO 8601 too, with months of 31 days (lib/isccfg/duration.c).
uint64_t parse_ttl(std::string_view text) {
  static const std::regex kIso(
      R"(p(?=.*\d)(\d+y)?(\d+m)?(\d+w)?(\d+d)?(?:t(\d+h)?(\d+m)?(\d+s)?)?)");
  constexpr uint64_t kDay = 86400;
  constexpr uint64_t kSeconds[] = {365 * kDay, 31 * kDay, 7 * kDay, kDay, 3600, 60, 1};
  constexpr size_t kLongestText = 80;
  const std::string word = lower_case(text);
  std::smatch parts;
  if (word.size() > kLongestText || !std::regex_match(word, parts, kIso))
    return parse_duration(text);
  uint64_t seconds = 0;
  for (size_t i = 0; i < std::size(kSeconds); ++i) {
    const std::string part = parts[i + 1];
    if (!part.empty()) seconds += kSeconds[i] * parse_duration(part.substr(0, part.size() - 1));
  }
  return seconds;
}

uint64_t parse_value(Form form, std::string_view text) {
  if (form == Form::kBytes) return parse_size(text);
  if (form == Form::kSwitch) return parse_switch(text) ? 1 : 0;
  if (form == Form::kCount) return parse_count(text);
  if (form == Form::kPercent) return std::lround(100 * parse_share(text));
  return std::min<uint64_t>(parse_ttl(text), replay::kLongestTtl);
}

}  // namespace

bool parse_switch(std::string_view text) {
  const std::string word = lower_case(text);
  for (const char* on : {"yes", "on", "true", "1", "relaxed", "strict"}) {
    if (word == on) return true;
  }
  for (const char* off : {"no", "off", "false", "0", "disabled"}) {
    if (word == off) return false;
  }
  throw UsageError(fmt::format("'{}' is not yes or no", text));
}

Setting::Values parse_values(const Setting& setting, std::string_view text) {
  if (text.ends_with(setting.last_word))
    text = trimmed(text.substr(0, text.size() - setting.last_word.size()));
  if (text.empty()) text = setting.when_bare;
  if (setting.forms.size() == 1) return {parse_value(setting.forms.front(), text)};
  Setting::Values values;
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) {
    if (values.size() == setting.forms.size())
      throw UsageError(fmt::format("it takes at most {} values", setting.forms.size()));
    values.push_back(parse_value(setting.forms[values.size()], word));
  }
  if (values.empty()) throw UsageError("it has no value");
  return values;
}

void assign(replay::Assignments& assignments, const Setting& setting,
            const Setting::Values& values) {
  Setting::Values& kept = assignments[&setting];
  kept.resize(std::max(kept.size(), values.size()));
  std::ranges::copy(values, kept.begin());
}

}  // namespace dnscachesim::cli
