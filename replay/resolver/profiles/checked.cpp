#include "replay/resolver/profiles/checked.h"

#include <algorithm>

#include "replay/resolver/profiles/configuration.h"

namespace dnscachesim::replay {

std::string_view checked_version_of(std::string_view name) {
  for (const Profile& row : profiles()) {
    if (row.name == name && !row.checked_version.empty()) return row.checked_version;
  }
  return {};
}

std::vector<std::string> unchecked_parts(const Profile& profile, const Model& model) {
  using Ecs = cache::EcsRule::Mode;
  const std::vector<RuleDifference> unreal = rules_beyond_settings(profile, model);
  // A resolver splits by scope only if it is told to, and the checks did not tell it.
  Model checked = profile.model;
  if (profile.configured && checked.key.ecs.mode == Ecs::kScope) checked.key.ecs.mode = Ecs::kOff;

  std::vector<std::string> parts;
  for (const RuleDifference& difference : differing_rules(model, checked)) {
    if (std::ranges::count(profile.checked.varied, difference.rule) == 0 ||
        std::ranges::count(unreal, difference.rule, &RuleDifference::rule) > 0)
      parts.emplace_back(difference.name);
  }
  if (model.recursion && checked.recursion &&
      model.recursion->server_lookups != checked.recursion->server_lookups)
    parts.emplace_back("the lookups of name servers");
  if (model.pace.factor != 1) parts.emplace_back("traffic at another rate");
  if (model.nodes > 1) parts.emplace_back("several nodes");
  if (model.disruptions.outage && !profile.checked.outage) parts.emplace_back("an outage");
  if (model.disruptions.restart) parts.emplace_back("a restart");
  return parts;
}

}  // namespace dnscachesim::replay
