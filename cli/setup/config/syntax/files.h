// A configuration file, and those that it includes.
#pragma once

#include <deque>
#include <filesystem>
#include <functional>

#include "cli/setup/text_file.h"

namespace dnscachesim::cli {

class ConfigFiles {
 public:
  struct Missing {
    Place place;
    std::string reason;
  };
  using Reader = std::function<void(const TextFile&)>;

  explicit ConfigFiles(const std::string& path);

  const TextFile& main() const { return files_.front(); }
  /// Each once, the main one first.
  std::vector<std::string> paths() const;
  const std::vector<Missing>& missing() const { return missing_; }

  /// Relative paths are tried here first.
  void set_directory(std::filesystem::path directory) { directory_ = std::move(directory); }

  /// Reads each file that `pattern` names, in order. Throws if one is being read already.
  void include(const std::string& pattern, Place from, const Reader& read);

 private:
  std::vector<std::filesystem::path> candidates(const std::filesystem::path& written,
                                                Place from) const;
  std::vector<std::filesystem::path> here_or_in_copy(const std::filesystem::path& absolute) const;
  bool is_being_read(const std::filesystem::path& path) const;
  void read_one(const std::string& path, Place from, const Reader& read);

  std::deque<TextFile> files_;  // places point into them
  std::vector<const TextFile*> being_read_;
  std::vector<Missing> missing_;
  std::filesystem::path folder_;
  std::filesystem::path directory_;
};

}  // namespace dnscachesim::cli
