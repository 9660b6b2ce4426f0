#pragma once

#include <string>

namespace dnscachesim::cli {

/// Absolute, with every link followed. The file need not exist.
std::string resolved_path(const std::string& path);
/// The folder part of an absolute path.
std::string folder_of(const std::string& path);

/// `-`, `/dev/stdout`, or another name for the file or pipe that standard output goes to.
bool names_standard_output(const std::string& path);

/// Whether writing `output` would destroy `input`, under any of its names. `-` is standard output
/// in the one and standard input in the other.
bool overwrites(const std::string& output, const std::string& input);
/// Whether two outputs would end up in one file.
bool same_destination(const std::string& a, const std::string& b);

}  // namespace dnscachesim::cli
