// Runs `Traffic` over files that a test builds.
#pragma once

#include <filesystem>
#include <fstream>

#include "replay/trace/traffic.h"
#include "support/capture_files.h"

namespace dnscachesim::test {

/// A folder that is removed with all that it holds.
class InputFolder {
 public:
  InputFolder() : path_(std::filesystem::temp_directory_path() / "dnscachesim-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  }
  InputFolder(const InputFolder&) = delete;
  InputFolder& operator=(const InputFolder&) = delete;
  ~InputFolder() { std::filesystem::remove_all(path_); }

  const std::string& path() const { return path_; }

  std::string write(const std::string& name, const Data& contents) const {
    const std::filesystem::path file = std::filesystem::path(path_) / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << contents;
    return file;
  }

 private:
  std::string path_;
};

struct Replayed : replay::TrafficSummary {
  std::vector<int> ids;  ///< of each lookup
  std::vector<int> seconds;

  std::vector<std::string> codes() const {
    std::vector<std::string> all;
    all.reserve(warnings.size());
    for (const Warning& warning : warnings) all.push_back(warning.code);
    return all;
  }
};

inline Replayed replay_inputs(const replay::TrafficOptions& options) {
  Replayed replayed;
  static_cast<replay::TrafficSummary&>(replayed) =
      replay::read_lookups(options, {}, [&](replay::LookupBatch batch) {
        for (const replay::Lookup& lookup : batch) {
          replayed.ids.push_back(lookup.event.message.id());
          replayed.seconds.push_back(static_cast<int>(lookup.second));
        }
      });
  return replayed;
}

inline Replayed replay_file(const Data& contents, replay::TrafficOptions options = {}) {
  const InputFolder folder;
  options.inputs = {folder.write("input", contents)};
  return replay_inputs(options);
}

}  // namespace dnscachesim::test
