#include "cli/commands/common/resolver_settings.h"

#include <fmt/format.h>

#include "cli/base/errors.h"
#include "cli/base/text.h"
#include "cli/options/suggest.h"
#include "cli/setup/setting_values.h"

namespace dnscachesim::cli {
namespace {

using replay::Setting;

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

replay::Assignments parse_settings(std::string_view flag, const std::vector<std::string>& texts,
                                   const replay::Profile* profile) try {
  replay::Assignments assignments;
  for (const std::string_view assignment : texts) {
    if (profile == nullptr) throw UsageError("the generic model has no settings; name a resolver");
    const size_t equals = assignment.find('=');
    if (equals == std::string_view::npos)
      throw UsageError(fmt::format("'{}' is not NAME=VALUE", assignment));
    const std::string_view name = trimmed(assignment.substr(0, equals));
    const Setting* setting = find_setting(*profile, name);
    if (setting == nullptr) refuse_name(*profile, name);
    try {
      assign(assignments, *setting, parse_values(*setting, trimmed(assignment.substr(equals + 1))));
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", name, error.what()));
    }
  }
  return assignments;
} catch (const UsageError& error) {
  throw UsageError(fmt::format("{}: {}", flag, error.what()));
}

}  // namespace dnscachesim::cli
