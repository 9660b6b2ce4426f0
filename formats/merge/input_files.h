// From what a user names to the files that it stands for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace dnscachesim::formats {

struct InputFile {
  std::string path;              ///< "-" for standard input
  std::optional<uint64_t> size;  ///< empty for a pipe, which can be read only once
  bool found = false;            ///< in a folder or by a pattern, so it may be a stray
};

/// Walks folders and matches patterns. A file that is reached twice is listed once. Throws if an
/// input names nothing, or leads to a folder that cannot be read.
std::vector<InputFile> find_input_files(const std::vector<std::string>& inputs);

/// The same, but it passes over whatever cannot be read or found.
std::vector<std::string> reachable_files(const std::string& input);

}  // namespace dnscachesim::formats
