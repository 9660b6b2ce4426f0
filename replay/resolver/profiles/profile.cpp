#include "replay/resolver/profiles/profile.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace dnscachesim::replay {
namespace {

// With no zeros at the end, so that 6 and 6.0 are the same.
std::vector<unsigned> parse_version(std::string_view text) {
  std::vector<unsigned> parts;
  const char* end = text.data() + text.size();
  for (const char* at = text.data();; ++at) {
    const auto [rest, error] = std::from_chars(at, end, parts.emplace_back());
    if (error != std::errc() || (rest != end && *rest != '.')) {
      throw std::invalid_argument(fmt::format("'{}' is not a version such as 1.17", text));
    }
    if (rest == end) break;
    at = rest;
  }
  while (!parts.empty() && parts.back() == 0) parts.pop_back();
  return parts;
}

// The last row of that name that `fits`, or else the first.
template <typename Fits>
const Profile& newest_row(std::string_view name, Fits fits) {
  const Profile* chosen = nullptr;
  for (const Profile& row : profiles()) {
    const bool is_named = row.name == name || std::ranges::count(row.other_names, name) > 0;
    if (is_named && (chosen == nullptr || fits(row))) chosen = &row;
  }
  if (chosen == nullptr) {
    throw std::invalid_argument(fmt::format("no resolver is called '{}'; choose from {}", name,
                                            fmt::join(profile_names(), ", ")));
  }
  return *chosen;
}

ChosenProfile in_own_version(const Profile& row) {
  return {&row, std::string(row.checked_version.empty() ? row.since : row.checked_version)};
}

}  // namespace

const Setting* find_setting(const Profile& profile, std::string_view name) {
  const auto found = std::ranges::find_if(profile.settings, [&](const Setting& setting) {
    return !name.empty() && (name == setting.name || name == setting.yaml_name);
  });
  return found != profile.settings.end() ? &*found : nullptr;
}

std::vector<std::string> profile_names() {
  std::vector<std::string> names;
  for (const Profile& row : profiles()) {
    if (names.empty() || names.back() != row.name) names.emplace_back(row.name);
  }
  return names;
}

bool ChosenProfile::is_checked_version() const {
  const std::string_view checked = profile->checked_version;
  return version == checked || version == checked.substr(0, checked.rfind('.'));
}

ChosenProfile choose_profile(std::string_view name_and_version) {
  const size_t at = name_and_version.find('@');
  const std::string_view name = name_and_version.substr(0, at);
  if (at == std::string_view::npos)
    return in_own_version(newest_row(name, [](const Profile& row) { return !row.is_development; }));
  const std::string_view version = name_and_version.substr(at + 1);
  const std::vector<unsigned> asked = parse_version(version);
  const auto is_released = [&](const Profile& row) { return parse_version(row.since) <= asked; };
  return {&newest_row(name, is_released), std::string(version), true};
}

ChosenProfile choose_by_dialect(std::string_view name, bool is_yaml) {
  return in_own_version(newest_row(name, [&](const Profile& row) {
    return !row.is_development && row.dialect.is_yaml == is_yaml;
  }));
}

}  // namespace dnscachesim::replay
