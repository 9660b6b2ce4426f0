// Runs `layouts` with one build, in a process of its own.
#pragma once

#include <optional>

#include "cli/report/json_fwd.h"

namespace dnscachesim::cli {

/// A program of any release, or a plugin, which this program then measures.
class Build {
 public:
  /// `arguments` are those of `layouts`.
  Build(std::string path, const std::vector<std::string>& arguments);

  const std::string& path() const { return path_; }
  bool is_plugin() const;

  /// The result of one run; nothing if the user stopped it. Throws, naming the build, if it fails.
  std::optional<Json> measure() const;

 private:
  std::string path_;
  std::vector<std::string> command_;
};

}  // namespace dnscachesim::cli
