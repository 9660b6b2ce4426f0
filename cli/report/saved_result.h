#pragma once

#include "cli/report/json_fwd.h"

namespace dnscachesim::cli {

/// The data of a result that was saved as JSON; `-` is standard input. Throws, naming the file, if
/// it is not such a result or has a newer schema.
Json read_result(const std::string& path);

/// Whether `path` is a regular file that holds a saved result, and not a capture or a JSON log.
bool is_saved_result(const std::string& path);

}  // namespace dnscachesim::cli
