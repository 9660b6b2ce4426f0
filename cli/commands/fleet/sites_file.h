// The list of a fleet's sites. docs/fleet.md describes the format, which users keep.
#pragma once

#include <cstdint>
#include <optional>

#include "cli/report/json.h"
#include "formats/warning.h"

namespace dnscachesim::cli {

struct SiteRow {
  size_t line = 0;
  std::string name;  ///< unique in any letter case
  uint64_t instances = 0;
  uint64_t capacity = 0;  ///< `Capacity::kUnlimited` if it has no limit
  std::string input;      ///< a path or pattern that is good from the working folder
  Json saved;             ///< what `input` holds, if that is a saved result
  std::optional<uint64_t> overhead;
  std::optional<double> occupancy;
};

struct SitesFile {
  std::string name;  ///< for messages
  std::vector<SiteRow> rows;
  std::vector<Warning> warnings;
};

/// `-` is standard input. Throws, naming the lines of the bad rows, if there are any.
SitesFile read_sites_file(const std::string& path);

constexpr uint64_t kMaxInstances = 1'000'000'000;

/// A share above 0. Throws `UsageError`.
double parse_occupancy(std::string_view text);

}  // namespace dnscachesim::cli
