#include "replay/resolver/profiles/configuration.h"

#include <fmt/format.h>

namespace dnscachesim::replay {
namespace {

// A setting is left out if an earlier one brings its value along, unless `from` had no use for it:
// then the file may hold any value.
Assignments changed_settings(const Profile& profile, const Model& from, const Model& to) {
  Assignments changed;
  Model reached = from;
  for (const Setting& setting : profile.settings) {
    const auto [apply, read] = setting.effect;
    if (read == nullptr) continue;
    const Setting::Values values = read(to);
    if (values.empty() || (values == read(reached) && !read(from).empty())) continue;
    apply(reached, values);
    changed[&setting] = values;
  }
  return changed;
}

Assignments all_settings(const Profile& profile, const Model& model) {
  Assignments all = changed_settings(profile, profile.model, model);
  all.merge(changed_settings(profile, profile.installed_model(), model));
  return all;
}

Lines commented_lines(const Profile& profile, const Assignments& assignments, const Model& model) {
  const Dialect& dialect = profile.dialect;
  Lines lines = dialect.lines(assignments);
  for (const RuleDifference& rule : rules_beyond_settings(profile, model)) {
    lines.push_back(fmt::format("{} Not as simulated: {} is {} with these lines, and was {}.",
                                dialect.comment, rule.name, rule.second, rule.first));
  }
  for (const auto& [setting, values] : assignments) {
    if (setting->has_caveat(values))
      lines.push_back(fmt::format("{} Not as simulated: {}.", dialect.comment, setting->caveat));
  }
  return lines;
}

}  // namespace

Model with_settings(Model model, const Assignments& assignments) {
  for (const auto& [setting, values] : assignments) setting->effect.apply(model, values);
  return model;
}

Assignments sizes_of(const Profile& profile, const Model& model) {
  Assignments sizes;
  for (const Setting& setting : profile.settings) {
    if (!setting.size) continue;
    if (const Setting::Values values = setting.effect.read(model); !values.empty())
      sizes[&setting] = {values.front()};
  }
  return sizes;
}

Model with_sizes_left_open(const Model& model, Assignments sizes) {
  std::erase_if(sizes, [&](const auto& each) { return !each.first->effect.read(model).empty(); });
  return with_settings(model, sizes);
}

Assignments rounded_sizes(const Profile& profile, const CacheSize& size) {
  Assignments sizes;
  for (const Setting& setting : profile.settings) {
    if (const uint64_t figure = setting.size ? setting.size->advised(size) : 0; figure != 0)
      sizes[&setting] = {figure};
  }
  return sizes;
}

Lines configuration_lines(const Profile& profile, const Model& model) {
  return commented_lines(profile, all_settings(profile, model), model);
}

Lines lines_to_change(const Profile& profile, const Model& from, const Model& to) {
  Assignments changed = changed_settings(profile, from, to);
  if (!profile.dialect.is_one_statement || changed.empty())
    return commented_lines(profile, changed, to);
  changed.merge(all_settings(profile, to));
  Lines lines = commented_lines(profile, changed, to);
  lines.push_back(fmt::format("{} Keep any other names, zones and options that yours has.",
                              profile.dialect.comment));
  return lines;
}

std::vector<RuleDifference> rules_beyond_settings(const Profile& profile, const Model& model) {
  // A statement that is replaced leaves nothing of the old one.
  Model before = profile.dialect.is_one_statement ? profile.model : profile.installed_model();
  before.key = profile.installed_model().key;
  // A setting may be of a pool that has no size yet.
  const Model sized = with_sizes_left_open(model, rounded_sizes(profile, {}));
  return differing_rules(model, with_settings(before, all_settings(profile, sized)));
}

}  // namespace dnscachesim::replay
