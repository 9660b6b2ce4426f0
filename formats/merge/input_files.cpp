#include "formats/merge/input_files.h"

#include <glob.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <memory>
#include <set>

namespace dnscachesim::formats {
namespace {

namespace fs = std::filesystem;

// Numbers compare by value, so `dns.pcap2` comes before `dns.pcap10`.
void sort_naturally(std::vector<std::string>& paths) {
  std::ranges::sort(paths, [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
}

std::vector<std::string> match_pattern(const std::string& pattern) {
  glob_t matches{};
  const std::unique_ptr<glob_t, decltype(&globfree)> release(&matches, globfree);
  if (glob(pattern.c_str(), GLOB_NOSORT, nullptr, &matches) !=
      0) {  // NOLINT(concurrency-mt-unsafe): only ~ is
    throw std::runtime_error(pattern + ": no file matches this pattern");
  }
  return {matches.gl_pathv, matches.gl_pathv + matches.gl_pathc};
}

std::vector<std::string> list_folder(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::end(entry);
       entry.increment(error)) {
    paths.push_back(entry->path().string());
  }
  if (error) throw std::system_error(error, folder);
  return paths;
}

class Finder {
 public:
  void add_named(const std::string& input) {
    const size_t reached_before = reached_;
    add(input, false);
    if (reached_ == reached_before) throw std::runtime_error(input + ": it holds no files");
  }

  std::vector<InputFile> take() { return std::move(files_); }

 private:
  void add(const std::string& path, bool found) {
    struct stat status {};
    if (path == "-" && !found) return add_file({path}, status);
    if (stat(path.c_str(), &status) != 0) {
      if (found && errno == ENOENT) return;  // a dangling link, or a file rotated away
      if (found || path.find_first_of("*?[") == std::string::npos) {
        throw std::system_error(errno, std::generic_category(), path);
      }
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
};

}  // namespace

std::vector<InputFile> find_input_files(const std::vector<std::string>& inputs) {
  Finder finder;
  for (const std::string& input : inputs) finder.add_named(input);
  return finder.take();
}

}  // namespace dnscachesim::formats
