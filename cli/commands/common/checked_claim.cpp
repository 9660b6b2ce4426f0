#include "cli/commands/common/checked_claim.h"

#include <fmt/format.h>

#include "cli/base/text.h"
#include "replay/resolver/profiles/checked.h"

namespace dnscachesim::cli {
namespace {

using Parts = std::vector<std::string>;

void add_policies(const replay::Profile& profile, const Json& settings, Parts& parts) {
  for (const char* key : {"policy", "policies", "to_policy"}) {
    for (const Json& policy : value_at(settings, key)) {
      // While the front is swept, the policies are its own.
      if (show(policy) != profile.policy && value_at(settings, "sweep") != "front")
        parts.push_back(fmt::format("eviction by {}", show(policy)));
    }
  }
}

void add_front(const FrontFlags& flags, const replay::Model& front, const replay::Profile& back,
               Parts& parts) {
  const replay::Profile* profile = flags.profile();
  if (profile == nullptr || !flags.is_checked() || profile->checked.in_front_of != back.name) {
    parts.push_back(fmt::format("{} in front", flags.name()));
    return;
  }
  if (flags.policy() != profile->policy)
    parts.push_back(fmt::format("eviction by {} in the front", flags.policy()));
  for (const std::string& part : replay::unchecked_parts(*profile, front))
    parts.push_back(part + " in the front");
}

}  // namespace

std::vector<std::string> unchecked_set_up(const ModelFlags& flags, const Json& settings) {
  const replay::Profile& profile = *flags.profile();
  const replay::Model model = flags.model();
  Parts parts = replay::unchecked_parts(profile, model);
  add_policies(profile, settings, parts);
  if (model.front) add_front(flags.front(), *model.front, profile, parts);
  if (model.front && model.disruptions.outage) parts.emplace_back("an outage behind a front");
  if (!value_at(settings, "vary").is_null()) parts.emplace_back("the values of --vary");
  if (const Config* config = flags.config()) {
    if (config->validates) parts.emplace_back("DNSSEC validation");
    if (!config->doubts.empty()) parts.emplace_back("the lines that are not modelled");
  }
  return without_repeats(parts);
}

Note checked_note(const replay::ChosenProfile& chosen, const Json& resolver) {
  std::string claim = "checked against the real program";
  if (!chosen.is_checked_version()) {
    claim = "not " + claim;
    const std::string_view checked = replay::checked_version_of(chosen.profile->name);
    if (!checked.empty()) claim += fmt::format(" ({} is)", checked);
  } else if (const Json& unchecked = value_at(resolver, "unchecked"); !unchecked.empty()) {
    claim = fmt::format("not {} in this set-up, which differs in: {}", claim, show(unchecked));
  }
  return {fmt::format("Rules of {} {}{}, {}. Its own counter: {}.", chosen.profile->name,
                      chosen.version, chosen.has_given_version ? "" : " (no version was given)",
                      claim, chosen.profile->counter)};
}

}  // namespace dnscachesim::cli
