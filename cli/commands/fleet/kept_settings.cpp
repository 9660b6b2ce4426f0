#include "cli/commands/fleet/kept_settings.h"

#include <fmt/format.h>

#include <stdexcept>

#include "cli/report/json.h"
#include "cli/report/unit.h"

namespace dnscachesim::cli {
namespace {

// The settings that 1.0 lacked, with the values that do as it did.
const Json& additions() {
  static const Json kAdditions = {{"fetch_time", 0.0},      {"qname_minimisation", false},
                                  {"recursion", false},     {"server_lookups", 0},
                                  {"set", Json::array()},   {"front", nullptr},
                                  {"restart", nullptr},     {"outage", nullptr},
                                  {"restart_tier", "both"}, {"traffic", 1.0},
                                  {"config", nullptr}};
  return kAdditions;
}

std::string resolver_in(const Json& settings) {
  const Json& resolver = value_at(settings, "resolver");
  return resolver.is_string()
             ? resolver.get<std::string>().substr(0, resolver.get<std::string>().find('@'))
             : "";
}

}  // namespace

Json without_idle_additions(const Json& settings) {
  Json rest;
  for (const auto& [key, value] : settings.items()) {
    if (!additions().contains(key) || value != value_at(additions(), key)) rest[key] = value;
  }
  return rest;
}

Json as_in_first_release(const Json& settings, const Json& kept) {
  const bool is_same_resolver = resolver_in(settings) == resolver_in(kept);
  Json then;
  for (const auto& [key, value] : settings.items()) {
    const bool is_of_profile = key == "resolver" || key == "policy" || key == "sweep_interval";
    if (!additions().contains(key))
      then[key] = is_of_profile && is_same_resolver ? value_at(kept, key) : value;
  }
  return then;
}

std::string change_in(const Json& settings) {
  const auto side = [&](const std::string& key) {
    const Json& policy = value_at(settings, key + "_policy");
    return show(value_at(settings, key)) + (policy.is_null() ? "" : " with " + show(policy));
  };
  return side("from") + " to " + side("to");
}

void require_like_change(const Json& ours, const Json& theirs, const std::string& path) {
  const bool changes_policy = !value_at(theirs, "to_policy").is_null();
  if (!changes_policy && value_at(ours, "to_policy").is_null()) return;
  if (change_in(ours) == change_in(theirs)) return;
  throw std::runtime_error(
      fmt::format("{}: it measured {}, and this run goes from {}; give the site's capture, or the "
                  "flags that made the result",
                  path, changes_policy ? "going from " + change_in(theirs) : "no change of policy",
                  change_in(ours)));
}

std::vector<std::string> differing_settings(const Json& ours, const Json& theirs) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : theirs.items()) {
    const bool is_side =
        key == "from" || key == "to" || key.starts_with("from_") || key.starts_with("to_");
    if (ours.contains(key) && !is_side && !additions().contains(key) &&
        value_at(ours, key) != value)
      keys.push_back(key);
  }
  for (const auto& [key, idle] : additions().items()) {
    if ((ours.contains(key) ? value_at(ours, key) : idle) !=
        (theirs.contains(key) ? value_at(theirs, key) : idle))
      keys.push_back(key);
  }
  return keys;
}

}  // namespace dnscachesim::cli
