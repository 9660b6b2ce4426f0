// What `--config` read, as report data.
#pragma once

#include "cli/report/report.h"
#include "cli/setup/config/config.h"

namespace dnscachesim::cli {

/// Whether the command line gives a setting, so that the file's value does not matter.
using IsOverridden = std::function<bool(const replay::Setting&)>;

/// Adds `config`, and warns of what is not simulated.
void put_config(Report& report, const Config& config, const IsOverridden& is_overridden);

/// Presents `config`, if the report has it.
void add_config_notes(Report& report);

/// Each as `NAME=VALUE`.
std::vector<std::string> config_assignments(const Config& config);

}  // namespace dnscachesim::cli
