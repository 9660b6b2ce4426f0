// What a reader finds in a configuration, before any profile is asked what it means.
#pragma once

#include <optional>

#include "cache/rules/key_rule.h"
#include "cli/setup/config/syntax/files.h"

namespace dnscachesim::cli {

enum class Fault : uint8_t { kNotModelled, kNotUnderstood, kMissingInclude };

struct Statement {
  std::string name;  ///< as `--set` would take it, if it is a setting
  std::string value;
  Place place;
  std::optional<Fault> fault;  ///< then it is not taken, whatever its name
  std::string_view reason;
  bool is_of_cache = false;  ///< it bears on the cache, whatever its name
};

struct Reading {
  explicit Reading(const std::string& path) : files(path) {}

  /// Any statement will do: those that have nothing to do with the cache are dropped later.
  void add(std::string name, std::string value, Place place) {
    statements.push_back({std::move(name), std::move(value), place});
  }
  /// For a line that bears on the cache, and is not taken.
  void doubt(std::string name, Place place, std::string_view reason = {},
             Fault fault = Fault::kNotModelled) {
    statements.push_back({std::move(name), {}, place, fault, reason});
  }

  ConfigFiles files;
  std::vector<Statement> statements;  ///< of two for one setting, the later holds
  std::optional<Place> forwarding;    ///< of the root zone
  std::optional<cache::EcsRule> ecs;  ///< empty: as the profile has it
  bool validates = false;
  bool has_cache = true;
};

constexpr std::string_view kOtherCache = "only one cache is simulated";
constexpr std::string_view kForwardedZone = "only the root zone can be forwarded in the model";

/// By the words in a setting's or function's name, of any resolver.
bool bears_on_cache(std::string_view name);

}  // namespace dnscachesim::cli
