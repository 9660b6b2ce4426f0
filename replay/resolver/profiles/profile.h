// Real resolvers as rows of data over the one cache.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "replay/resolver/model/outcome.h"
#include "replay/resolver/profiles/setting.h"

namespace dnscachesim::replay {

/// A cache that a recommendation has arrived at, for one node.
struct CacheSize {
  /// Bytes are those that the resolver's settings count.
  struct Need {
    uint64_t entries = 0;
    uint64_t bytes = 0;
  };

  Need whole;  ///< the size from which the pools with no setting of their own get their shares
  Need main;
  Need negative;
  Need rrsets;
  std::optional<Need> packets;

  /// A pool's limit where it had one in that unit, and otherwise the most that it held.
  static CacheSize of(const TierOutcome& tier, cache::Capacity size);
};

struct Profile {
  std::string_view name;
  /// The first version that this row describes. Rows of one name are in rising order.
  std::string_view since;
  /// The release whose real counters the row has been compared with; empty if none.
  std::string_view checked_version;
  /// Which of the resolver's own counters our hit rate corresponds to.
  std::string_view counter;
  /// The setting that `--memory` stands for; empty if the resolver is sized in entries.
  std::string_view memory_setting;
  std::string_view policy = "lru";
  std::string_view layout = "packed";
  Model model;
  /// Resident bytes of the process with an empty cache.
  uint64_t idle_bytes = 0;
  /// Lines to paste into the resolver's configuration.
  std::vector<std::string> (*configuration)(const CacheSize& size) = nullptr;
  std::vector<Setting> settings;
  bool only_forwards = false;
  /// Then it is chosen only by its version.
  bool is_development = false;
};

/// What to paste into the resolver's configuration, for it to be `model` with that size.
std::vector<std::string> configuration_lines(const Profile& profile, const Model& model,
                                             const CacheSize& size);

std::span<const Profile> profiles();
/// Each name once.
std::vector<std::string> profile_names();

struct ChosenProfile {
  const Profile* profile = nullptr;
  std::string version;  ///< as asked for, or else the one that the row is meant for
  bool is_checked = false;

  std::string name() const { return std::string(profile->name) + '@' + version; }
};

/// From `NAME[@VERSION]`; no version means the newest stable one. Throws `std::invalid_argument`.
ChosenProfile choose_profile(std::string_view name_and_version);

}  // namespace dnscachesim::replay
