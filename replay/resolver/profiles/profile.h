// Real resolvers as rows of data over the one cache.
#pragma once

#include <span>

#include "replay/resolver/profiles/dialect.h"
#include "replay/resolver/profiles/rules.h"

namespace dnscachesim::replay {

/// What was compared with the real program, beside its defaults at several sizes. tests/validate
/// has the runs, and only those count that must keep a limit on the error in the hit rate.
struct CheckedSetUps {
  std::vector<Rule> varied;
  bool outage = false;
  std::string_view in_front_of;  ///< another resolver's name
};

struct Profile {
  std::string_view name;
  std::vector<std::string_view> other_names;
  /// The first version that this row describes. Rows of one name are in rising order.
  std::string_view since;
  /// The release whose real counters the row has been compared with; empty if none.
  std::string_view checked_version;
  CheckedSetUps checked;
  /// Which of the resolver's own counters our hit rate corresponds to.
  std::string_view counter;
  /// The setting that `--memory` stands for; empty if the resolver is sized in entries.
  std::string_view memory_setting;
  std::string_view policy = "lru";
  std::string_view layout = "packed";
  Model model;
  /// Resident bytes of the process with an empty cache.
  uint64_t idle_bytes = 0;
  Dialect dialect;
  std::optional<Dialect> other_dialect;  ///< which it reads as well
  std::vector<Setting> settings;
  bool only_forwards = false;
  /// Then it is chosen only by its version.
  bool is_development = false;
  /// Only in a copy that stands for one installation: what its configuration file makes of `model`.
  std::optional<Model> configured;

  const Model& installed_model() const { return configured ? *configured : model; }
};

/// By either of its names. Null if there is none.
const Setting* find_setting(const Profile& profile, std::string_view name);

std::span<const Profile> profiles();
/// Each name once.
std::vector<std::string> profile_names();

struct ChosenProfile {
  const Profile* profile = nullptr;
  std::string version;  ///< as asked for, or else the one that the row is meant for
  bool has_given_version = false;

  std::string name() const { return std::string(profile->name) + '@' + version; }
  /// Whether `version` is the checked release, or its series, such as 1.17.
  bool is_checked_version() const;
};

/// From `NAME[@VERSION]`; no version means the newest stable one. Throws `std::invalid_argument`.
ChosenProfile choose_profile(std::string_view name_and_version);
/// The newest stable version whose own dialect is YAML, or is not.
ChosenProfile choose_by_dialect(std::string_view name, bool is_yaml);

}  // namespace dnscachesim::replay
