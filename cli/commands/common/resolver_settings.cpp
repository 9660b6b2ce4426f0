#include "cli/commands/common/resolver_settings.h"

#include <fmt/format.h>

#include <map>
#include <sstream>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/options/suggest.h"

namespace dnscachesim::cli {
namespace {

using replay::Setting;

// Resolvers mean 2^20 by `1m`, `1M`, `1MB` and Lua's `1 * MB` alike.
uint64_t parse_size(std::string_view text) {
  std::string size = lower_case(text);
  std::erase_if(size, [](char c) { return c == ' ' || c == '*'; });
  if (size == "unlimited") return 0;
  if (size.ends_with('%'))
    throw UsageError(fmt::format("{} depends on the server's memory; give it in bytes", text));
  if (size.ends_with('b') && !size.ends_with("ib")) size.pop_back();
  return parse_bytes(size);
}

uint64_t parse_switch(std::string_view text) {
  const std::string word = lower_case(text);
  for (const char* on : {"yes", "on", "true", "relaxed", "strict"}) {
    if (word == on) return 1;
  }
  for (const char* off : {"no", "off", "false", "disabled"}) {
    if (word == off) return 0;
  }
  throw UsageError(fmt::format("'{}' is not yes or no", text));
}

uint64_t parse_value(Setting::Form form, std::string_view text) {
  if (form == Setting::Form::kBytes) return parse_size(text);
  if (form == Setting::Form::kSwitch) return parse_switch(text);
  if (form == Setting::Form::kCount) return parse_count(text);
  return std::min(parse_duration(text), replay::kLongestTtl);
}

std::vector<uint64_t> parse_values(const Setting& setting, std::string_view text) {
  if (text.ends_with(setting.last_word))
    text = trimmed(text.substr(0, text.size() - setting.last_word.size()));
  if (text.empty()) text = setting.when_bare;
  if (setting.most_values == 1 || text.empty()) return {parse_value(setting.form, text)};
  std::vector<uint64_t> values;
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;)
    values.push_back(parse_value(values.empty() ? setting.form : Setting::Form::kSeconds, word));
  if (values.size() > setting.most_values)
    throw UsageError(fmt::format("it takes at most {} values", setting.most_values));
  return values;
}

[[noreturn]] void refuse_name(const replay::Profile& profile, std::string_view name) {
  const std::vector<std::string> names = setting_names(profile);
  if (names.empty()) throw UsageError(fmt::format("{} has no known settings", profile.name));
  throw UsageError(
      fmt::format("no setting of {} that is modelled is called '{}'; the nearest is {}",
                  profile.name, name, nearest(name, names)));
}

}  // namespace

Type<replay::ChosenProfile> resolver_type() {
  return {{"NAME[@VERSION]", replay::profile_names()}, [](std::string_view text) {
            try {
              return replay::choose_profile(lower_case(text));
            } catch (const std::invalid_argument& error) {
              throw UsageError(error.what());
            }
          }};
}

std::vector<std::string> setting_names(const replay::Profile& profile) {
  std::vector<std::string> names;
  for (const Setting& setting : profile.settings) {
    names.emplace_back(setting.name);
    if (!setting.yaml_name.empty()) names.emplace_back(setting.yaml_name);
  }
  return names;
}

const Setting* find_setting(const replay::Profile& profile, std::string_view name) {
  const auto found = std::ranges::find_if(profile.settings, [&](const Setting& setting) {
    return !name.empty() && (name == setting.name || name == setting.yaml_name);
  });
  return found != profile.settings.end() ? &*found : nullptr;
}

void apply_settings(std::string_view flag, const std::vector<std::string>& assignments,
                    const replay::Profile* profile, replay::Model& model) try {
  std::map<const Setting*, std::vector<uint64_t>> values;  // in the order of the profile's list
  for (const std::string_view assignment : assignments) {
    if (profile == nullptr) throw UsageError("the generic model has no settings; name a resolver");
    const size_t equals = assignment.find('=');
    if (equals == std::string_view::npos)
      throw UsageError(fmt::format("'{}' is not NAME=VALUE", assignment));
    const std::string_view name = trimmed(assignment.substr(0, equals));
    const Setting* setting = find_setting(*profile, name);
    if (setting == nullptr) refuse_name(*profile, name);
    try {
      values[setting] = parse_values(*setting, trimmed(assignment.substr(equals + 1)));
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", name, error.what()));
    }
  }
  for (const auto& [setting, given] : values) setting->apply(model, given);
} catch (const UsageError& error) {
  throw UsageError(fmt::format("{}: {}", flag, error.what()));
}

}  // namespace dnscachesim::cli
