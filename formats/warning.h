#pragma once

#include <string>

namespace dnscachesim {

/// Something that may make a result mislead.
struct Warning {
  std::string code;     ///< stable, in snake_case
  std::string message;  ///< what was seen, its likely cause and what to do
};

}  // namespace dnscachesim
