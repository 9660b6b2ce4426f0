// YAML as named values.
#pragma once

#include <yaml-cpp/yaml.h>

#include "cli/setup/text_file.h"

namespace dnscachesim::cli {

struct YamlEntry {
  std::string path;  ///< such as `cache/ttl-min`
  YAML::Node value;
  Place place;  ///< of its key
};

/// Throws, with the line, unless the file is a mapping or empty.
YAML::Node parse_yaml(const TextFile& file);

/// The scalars and lists under a mapping, in order. Their keys are joined with `separator`.
std::vector<YamlEntry> entries_of(const YAML::Node& mapping, const TextFile& file, char separator);

/// The value at a key, or a null node if there is none, or `mapping` is no mapping.
YAML::Node member_of(const YAML::Node& mapping, const std::string& key);
/// The items of a list. Any other value but null is a list of one.
std::vector<YAML::Node> items_of(const YAML::Node& node);

Place place_of(const YAML::Node& node, const TextFile& file);

}  // namespace dnscachesim::cli
