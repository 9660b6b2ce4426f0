#pragma once

#include "cli/report/value.h"

namespace dnscachesim::cli {

/// Indented, with a final newline. Invalid UTF-8 becomes U+FFFD.
std::string to_json(const Value& value);

/// The data of a result that was saved as JSON; `-` is standard input. Throws, naming the file, if
/// it is not such a result or has a newer schema.
Value read_result(const std::string& path);

/// Whether `path` is a regular file that holds a saved result, and not a capture or a JSON log.
bool is_saved_result(const std::string& path);

}  // namespace dnscachesim::cli
