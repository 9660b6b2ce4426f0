// A real resolver's settings, under its own names. One row says how a setting is read, what it does
// to a model, and when it is written.
#pragma once

#include <map>

#include "replay/resolver/model/model.h"
#include "replay/resolver/profiles/cache_size.h"

namespace dnscachesim::replay {

struct Setting {
  enum class Form : uint8_t {
    kBytes,  ///< suffixes are binary; 0 stands for `unlimited`
    kCount,
    kSeconds,
    kDuration,  ///< seconds that must be written with their unit
    kPercent,
    kSwitch,  ///< 0 or 1
  };
  using Values = std::vector<uint64_t>;

  struct Effect {
    /// Takes at least one value.
    void (*apply)(Model& model, const Values& to) = nullptr;
    /// The values that come nearest to the model; none if the setting has no part in it. Null for a
    /// setting that is never written.
    Values (*read)(const Model& model) = nullptr;
  };

  /// Of a setting whose first value is a size.
  struct Size {
    /// A round figure that holds so much, and never less for more. 0 if the pool is not there.
    uint64_t (*advised)(const CacheSize& size) = nullptr;
    uint64_t unless_set = 0;      ///< the resolver's default; 0 if that is no fixed figure
    std::string_view by_machine;  ///< the default, if it depends on the machine
  };

  /// Another line, without which the real resolver does otherwise than the model.
  struct Companion {
    std::string_view name;
    std::string_view value;
    bool is_default = false;
  };

  std::string_view name;
  std::string_view yaml_name;  ///< in later versions, if it differs
  std::vector<Form> forms;     ///< of its values, of which all but the first may be left out
  Effect effect;
  std::optional<Size> size;
  std::vector<Companion> companions;  ///< of a switch that is on
  /// How the real resolver still differs from the model, with a first value above `exact_up_to`.
  std::string_view caveat;
  uint64_t exact_up_to = 0;
  std::string_view when_bare;  ///< the value, if none is given
  std::string_view last_word;  ///< may follow the values, and names what is modelled anyway
  std::array<std::string_view, 2> switch_words;  ///< off and on, if not those of the dialect

  bool has_caveat(const Values& values) const {
    return !caveat.empty() && values.front() > exact_up_to;
  }
};

/// Settings of one profile with their values. They are in the order of its list, in which they are
/// applied.
using Assignments = std::map<const Setting*, Setting::Values>;

}  // namespace dnscachesim::replay
