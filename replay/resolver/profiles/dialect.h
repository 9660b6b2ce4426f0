// How one kind of configuration file spells its settings.
#pragma once

#include <string>

#include "replay/resolver/profiles/setting.h"

namespace dnscachesim::replay {

using Lines = std::vector<std::string>;

/// A setting as it is spelt, before the punctuation.
struct Phrase {
  std::string_view name;
  std::string value;
};
using Phrases = std::vector<Phrase>;

struct Dialect {
  /// Takes at least one phrase.
  Lines (*write)(const Phrases& phrases) = nullptr;
  bool is_yaml = false;
  /// Then a line cannot be changed without restating the others.
  bool is_one_statement = false;
  std::string_view comment = "#";
  std::array<std::string_view, 2> switch_words{"no", "yes"};
  std::array<std::string_view, 4> byte_units{"", "k", "m", "g"};
  std::string_view seconds_unit;

  std::string_view name_of(const Setting& setting) const {
    return is_yaml && !setting.yaml_name.empty() ? setting.yaml_name : setting.name;
  }
  std::string value_of(const Setting& setting, const Setting::Values& values) const;
  Lines lines(const Assignments& assignments) const;
};

/// A line for each phrase. `pattern` has a `{}` for the name and one for the value.
Lines each_as(std::string_view pattern, const Phrases& phrases);

/// YAML, from names that are paths such as `cache/ttl-min`.
Lines nested_at(char separator, const Phrases& phrases);

}  // namespace dnscachesim::replay
