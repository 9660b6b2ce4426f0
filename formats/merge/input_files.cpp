#include "formats/merge/input_files.h"

#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <set>
#include <utility>

namespace dnscachesim::formats {
namespace {

namespace fs = std::filesystem;

// Numbers compare by value, so `dns.pcap2` comes before `dns.pcap10`.
void sort_naturally(std::vector<std::string>& paths) {
  std::ranges::sort(paths, [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
}

// It goes on past a failure, and keeps the first.
class Finder {
 public:
  void add_named(const std::string& input) {
    const size_t reached_before = reached_;
    add(input, false);
    if (reached_ == reached_before) fail(std::runtime_error(input + ": it holds no files"));
  }

  std::vector<InputFile> take() { return std::move(files_); }
  void throw_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void fail(const auto& error) {
    if (!failure_) failure_ = std::make_exception_ptr(error);
  }

  void add(const std::string& path, bool found) {
    struct stat status {};
    if (path == "-" && !found) return add_file({path}, status);
    if (stat(path.c_str(), &status) != 0) {
      if (found && errno == ENOENT) return;  // a dangling link, or a file rotated away
      if (found || path.find_first_of("*?[") == std::string::npos)
        return fail(std::system_error(errno, std::generic_category(), path));
      add_found(match_pattern(path));
    } else if (S_ISREG(status.st_mode)) {
      add_file({path, status.st_size, found}, status);
    } else if (!S_ISDIR(status.st_mode)) {
      if (!found) add_file({path}, status);  // a pipe that nobody named might block for ever
    } else if (is_new(status)) {
      add_found(list_folder(path));
    } else if (!found) {
      ++reached_;
    }
  }

  std::vector<std::string> list_folder(const std::string& folder) {
    std::vector<std::string> paths;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::end(entry);
         entry.increment(error)) {
      paths.push_back(entry->path().string());
    }
    if (error) fail(std::system_error(error, folder));
    return paths;
  }

  fs::file_status status_of(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (!fs::status_known(status)) fail(std::system_error(error, path.string()));
    return status;
  }

  // As glob(3) does, but that is silent about what it may not look into.
  std::vector<std::string> match_pattern(const std::string& pattern) {
    std::vector<fs::path> matches{fs::path(pattern).root_path()};
    for (const fs::path& part : fs::path(pattern).relative_path()) {
      for (const fs::path& above : std::exchange(matches, {})) add_matches(above, part, matches);
    }
    if (matches.empty()) fail(std::runtime_error(pattern + ": no file matches this pattern"));
    return {matches.begin(), matches.end()};
  }

  void add_matches(const fs::path& above, const fs::path& part, std::vector<fs::path>& matches) {
    const fs::path folder = above.empty() ? "." : above;
    if (!fs::is_directory(status_of(folder))) return;
    if (part.native().find_first_of("*?[\\") == std::string::npos) {
      if (fs::exists(status_of(above / part))) matches.push_back(above / part);
      return;
    }
    for (const std::string& entry : list_folder(folder)) {
      const fs::path name = fs::path(entry).filename();
      if (fnmatch(part.c_str(), name.c_str(), FNM_PERIOD) == 0) matches.push_back(above / name);
    }
  }

  void add_found(std::vector<std::string> paths) {
    sort_naturally(paths);
    for (const std::string& path : paths) add(path, true);
  }

  void add_file(InputFile file, const struct stat& status) {
    ++reached_;
    if (is_new(status)) files_.push_back(std::move(file));
  }

  bool is_new(const struct stat& status) {
    return seen_.emplace(status.st_dev, status.st_ino).second;
  }

  std::vector<InputFile> files_;
  std::set<std::pair<dev_t, ino_t>> seen_;
  size_t reached_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

std::vector<InputFile> find_input_files(const std::vector<std::string>& inputs) {
  Finder finder;
  for (const std::string& input : inputs) finder.add_named(input);
  finder.throw_failure();
  return finder.take();
}

std::vector<std::string> reachable_files(const std::string& input) {
  Finder finder;
  finder.add_named(input);
  std::vector<std::string> paths;
  for (InputFile& file : finder.take()) paths.push_back(std::move(file.path));
  return paths;
}

}  // namespace dnscachesim::formats
