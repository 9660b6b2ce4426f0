#include "cli/commands/fleet/kept_settings.h"

#include <algorithm>

namespace dnscachesim::cli {
namespace {

// The settings that 1.0 lacked, with the values that do as it did.
const Value& additions() {
  static const Value kAdditions = [] {
    Value idle;
    idle["fetch_time"] = 0.0;
    idle["recursion"] = idle["qname_minimisation"] = false;
    idle["server_lookups"] = 0;
    idle["set"] = Value::list();
    idle["outage"] = idle["restart"] = idle["front"] = Value();
    idle["restart_tier"] = "both";
    return idle;
  }();
  return kAdditions;
}

bool has_key(const Value& object, const std::string& key) {
  return std::ranges::count(object.members(), key, &Value::Member::key) > 0;
}

std::string resolver_in(const Value& settings) {
  const Value& resolver = settings.at("resolver");
  return resolver.is_text() ? resolver.text().substr(0, resolver.text().find('@')) : "";
}

}  // namespace

Value without_idle_additions(const Value& settings) {
  Value rest;
  for (const auto& [key, value] : settings.members()) {
    if (!has_key(additions(), key) || value != additions().at(key)) rest[key] = value;
  }
  return rest;
}

Value as_in_first_release(const Value& settings, const Value& kept) {
  const bool is_same_resolver = resolver_in(settings) == resolver_in(kept);
  Value then;
  for (const auto& [key, value] : settings.members()) {
    const bool is_of_profile = key == "resolver" || key == "policy" || key == "sweep_interval";
    if (!has_key(additions(), key))
      then[key] = is_of_profile && is_same_resolver ? kept.at(key) : value;
  }
  return then;
}

std::vector<std::string> differing_settings(const Value& ours, const Value& theirs) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : theirs.members()) {
    const bool is_side =
        key == "from" || key == "to" || key.starts_with("from_") || key.starts_with("to_");
    if (has_key(ours, key) && !is_side && !has_key(additions(), key) && ours.at(key) != value)
      keys.push_back(key);
  }
  for (const auto& [key, idle] : additions().members()) {
    if ((has_key(ours, key) ? ours.at(key) : idle) !=
        (has_key(theirs, key) ? theirs.at(key) : idle))
      keys.push_back(key);
  }
  return keys;
}

}  // namespace dnscachesim::cli
