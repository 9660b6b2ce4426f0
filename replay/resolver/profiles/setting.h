// A real resolver's settings, under its own names.
#pragma once

#include <span>

#include "replay/resolver/model/model.h"

namespace dnscachesim::replay {

struct Setting {
  enum class Form : uint8_t {
    kBytes,  ///< suffixes are binary; 0 stands for `unlimited`
    kCount,
    kSeconds,
    kSwitch,  ///< 0 or 1
  };
  /// At least one.
  using Values = std::span<const uint64_t>;

  std::string_view name;
  std::string_view yaml_name;  ///< in later versions, if it differs
  Form form = Form::kCount;
  /// Settings are applied in the order of their profile's list.
  void (*apply)(Model& model, Values values) = nullptr;
  size_t most_values = 1;      ///< those after the first are seconds
  std::string_view when_bare;  ///< the value, if none is given
  std::string_view
      last_word;  ///< one that may follow the values, and names what is modelled anyway
};

}  // namespace dnscachesim::replay
