// PowerDNS Recursor's `name=value` lines, and the YAML that follows them from 5.0.
#include <algorithm>
#include <sstream>

#include "cli/base/text.h"
#include "cli/setup/config/readers/readers.h"
#include "cli/setup/config/syntax/lua.h"
#include "cli/setup/config/syntax/yaml.h"

namespace dnscachesim::cli {
namespace {

// A setting's two names.
struct Names {
  std::string_view old_style;
  std::string_view yaml;

  bool has(const Statement& statement) const {
    return statement.name == old_style || statement.name == yaml;
  }
};

constexpr Names kIncludeDir{"include-dir", "recursor.include_dir"};
constexpr Names kLuaConfig{"lua-config-file", "recursor.lua_config_file"};
constexpr Names kValidation{"dnssec", "dnssec.validation"};
constexpr Names kSubnetList{"edns-subnet-allow-list", "outgoing.edns_subnet_allow_list"};
constexpr Names kForwardZones{"forward-zones", "recursor.forward_zones"};
constexpr Names kForwardZonesRecurse{"forward-zones-recurse", "recursor.forward_zones_recurse"};

using Parser = std::vector<Statement> (*)(const TextFile& file);

// A comment starts after a space, and a backslash joins lines (pdns/arguments.cc).
std::vector<Statement> parse_old_style(const TextFile& file) {
  std::vector<Statement> statements;
  for (size_t number = 1; number <= file.line_count(); ++number) {
    const Place place{&file, number};
    std::string line(file.line(number));
    while (line.ends_with('\\')) line.replace(line.size() - 1, 1, file.line(++number));
    line.resize(std::min({line.find(" #"), line.find("\t#"), line.size()}));
    if (line.empty() || line.starts_with('#')) continue;
    const size_t equals = line.find('=');
    std::string name(trimmed(line.substr(0, equals)));
    if (name.find_first_of(" \t:") != std::string::npos) place.fail("not NAME=VALUE");
    // A switch with no value is on.
    const std::string value(equals == std::string::npos ? "yes" : trimmed(line.substr(equals + 1)));
    if (name.ends_with('+')) name.pop_back();
    if (name == "edns-subnet-whitelist") name = kSubnetList.old_style;
    statements.push_back({name, value, place});
  }
  return statements;
}

// Lists get the old style's spelling.
std::vector<Statement> parse_yaml_style(const TextFile& file) {
  std::vector<Statement> statements;
  for (const YamlEntry& entry : entries_of(parse_yaml(file), file, '.')) {
    Statement whole{entry.path, "", entry.place};
    for (const YAML::Node& item : items_of(entry.value)) {
      if (kForwardZones.has(whole) || kForwardZonesRecurse.has(whole)) {
        const bool recurses = member_of(item, "recurse").Scalar() == "true";
        statements.push_back({recurses ? std::string(kForwardZonesRecurse.yaml) : entry.path,
                              member_of(item, "zone").Scalar() + "=", place_of(item, file)});
      } else {
        whole.value += (whole.value.empty() ? "" : ",") + (item.IsScalar() ? item.Scalar() : "...");
      }
    }
    statements.push_back(std::move(whole));
  }
  return statements;
}

// From `ZONE=SERVERS, ...`. Without recursion, the servers are taken for authoritative ones.
void read_forwarded_zones(const Statement& list, Reading& reading) {
  std::istringstream zones(list.value);
  for (std::string zone; std::getline(zones >> std::ws, zone, ',');) {
    if (kForwardZonesRecurse.has(list) && zone.starts_with(".=")) {
      reading.forwarding = list.place;
    } else {
      reading.doubt(list.name, list.place, kForwardedZone);
    }
  }
}

void read_statement(const Statement& statement, Reading& reading) {
  if (kValidation.has(statement)) {
    reading.validates = statement.value != "off" && statement.value != "process-no-validate";
  } else if (statement.value.empty()) {
    return;
  } else if (kSubnetList.has(statement)) {
    reading.ecs.reset();
  } else if (kForwardZones.has(statement) || kForwardZonesRecurse.has(statement)) {
    read_forwarded_zones(statement, reading);
  } else if (kLuaConfig.has(statement)) {
    LuaScript script(reading, [](Tokens) { return false; });
    reading.files.include(statement.value, statement.place,
                          [&](const TextFile& file) { script.read(file); });
  } else {
    reading.statements.push_back(statement);
  }
}

// The files of the folder are read after the whole of the main one, and include no others.
void read_all(Parser parse, const std::string& pattern, Reading& reading) {
  std::vector<Statement> statements = parse(reading.files.main());
  std::optional<Statement> folder;
  for (const Statement& statement : statements) {
    if (kIncludeDir.has(statement)) folder = statement;
  }
  if (folder && !folder->value.empty()) {
    reading.files.include(folder->value + '/' + pattern, folder->place, [&](const TextFile& file) {
      std::ranges::move(parse(file), std::back_inserter(statements));
    });
  }
  reading.ecs = {cache::EcsRule::Mode::kOff};
  reading.validates = true;
  for (const Statement& statement : statements) read_statement(statement, reading);
}

}  // namespace

void read_pdns_old_style(Reading& reading) {
  read_all(parse_old_style, "*.conf", reading);
}

void read_pdns_yaml(Reading& reading) {
  read_all(parse_yaml_style, "*.yml", reading);
}

}  // namespace dnscachesim::cli
