// A resolver's own configuration file, as settings of its profile.
#pragma once

#include "cli/setup/config/syntax/reading.h"
#include "replay/resolver/profiles/profile.h"

namespace dnscachesim::cli {

struct QuotedLine {
  std::string file;
  size_t number = 0;
  std::string text;
};

struct TakenSetting {
  const replay::Setting* setting = nullptr;
  std::string name;
  std::string value;
  std::optional<QuotedLine> line;  ///< empty for a size that is the resolver's default
};

/// A line that bears on the cache, and is not simulated as it stands.
struct DoubtfulLine {
  QuotedLine line;
  std::string name;  ///< of the part of it that is meant
  Fault fault = Fault::kNotModelled;
  std::string reason;
  const replay::Setting* setting = nullptr;  ///< if it is of one that is modelled
  uint64_t more = 0;  ///< lines of the same kind that are only counted, as of a block list
};

struct Config {
  /// A copy of the registry's row, in the file's dialect, and `configured` with the file's sizes or
  /// else the default ones.
  std::unique_ptr<replay::Profile> profile;
  replay::ChosenProfile resolver;  ///< of that copy
  replay::Assignments assignments;
  std::optional<QuotedLine> forwarding;  ///< of the root zone
  cache::EcsRule ecs;
  bool validates = false;
  bool has_cache = true;
  /// Those that the file leaves to the machine or to code. Their pools are unlimited.
  std::vector<const replay::Setting*> unknown_sizes;

  std::vector<std::string> files;  ///< the main one first
  std::vector<TakenSetting> settings;
  std::vector<DoubtfulLine> doubts;
};

/// Throws `UsageError` if the file does not go with `named`, and `std::runtime_error` if it cannot
/// be read.
Config read_config(const std::string& path, const std::optional<replay::ChosenProfile>& named);

}  // namespace dnscachesim::cli
