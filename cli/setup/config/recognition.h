// Whose configuration a file is, and in which dialect.
#pragma once

#include "cli/setup/config/syntax/reading.h"
#include "replay/resolver/profiles/profile.h"

namespace dnscachesim::cli {

struct ConfigFormat {
  std::string_view resolver;
  bool is_yaml = false;
  void (*read)(Reading& reading) = nullptr;
  const char* line_sign = nullptr;  ///< a regular expression, for a line that no other format has
  const char* name_sign = nullptr;  ///< the same, for the file's path in lower case
};

/// By its content; where that leaves a doubt, by `named`, which may be null, and then by its path.
/// Throws `UsageError` if that leaves one too, or if the content is not of the named resolver.
const ConfigFormat& recognise(const TextFile& file, const replay::Profile* named);

}  // namespace dnscachesim::cli
