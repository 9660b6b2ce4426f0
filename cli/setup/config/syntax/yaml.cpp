#include "cli/setup/config/syntax/yaml.h"

namespace dnscachesim::cli {
namespace {

// No setting lies deeper, and an alias may make a mapping its own member.
constexpr size_t kMostLevels = 4;

Place place_at(const YAML::Mark& mark, const TextFile& file) {
  return {&file, static_cast<size_t>(std::max(mark.line, 0)) + 1};
}

std::vector<YamlEntry> entries_under(const std::string& prefix, const YAML::Node& mapping,
                                     const TextFile& file, char separator, size_t depth) {
  std::vector<YamlEntry> entries;
  if (!mapping.IsMap()) return entries;
  for (const auto& member : mapping) {
    const std::string path = prefix + member.first.Scalar();
    if (member.second.IsMap() && depth < kMostLevels) {
      for (const YamlEntry& entry :
           entries_under(path + separator, member.second, file, separator, depth + 1))
        entries.push_back(entry);
    } else if (!member.second.IsNull()) {
      entries.push_back({path, member.second, place_of(member.first, file)});
    }
  }
  return entries;
}

}  // namespace

YAML::Node parse_yaml(const TextFile& file) try {
  const YAML::Node root = YAML::Load(file.text());
  if (!root.IsMap() && !root.IsNull()) place_of(root, file).fail("not a YAML mapping of settings");
  return root;
} catch (const YAML::Exception& error) {
  place_at(error.mark, file).fail("not valid YAML: " + error.msg);
}

std::vector<YamlEntry> entries_of(const YAML::Node& mapping, const TextFile& file, char separator) {
  return entries_under("", mapping, file, separator, 1);
}

YAML::Node member_of(const YAML::Node& mapping, const std::string& key) {
  return mapping.IsMap() && mapping[key] ? mapping[key] : YAML::Node();
}

std::vector<YAML::Node> items_of(const YAML::Node& node) {
  if (node.IsSequence()) return {node.begin(), node.end()};
  return node.IsNull() ? std::vector<YAML::Node>() : std::vector{node};
}

Place place_of(const YAML::Node& node, const TextFile& file) {
  return place_at(node.Mark(), file);
}

}  // namespace dnscachesim::cli
