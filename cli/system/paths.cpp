#include "cli/system/paths.h"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <optional>

namespace dnscachesim::cli {
namespace {

namespace fs = std::filesystem;

struct FileId {
  dev_t device;
  ino_t inode;
  mode_t type;

  friend bool operator==(const FileId&, const FileId&) = default;
};

/// `-` stands for `descriptor`.
std::optional<FileId> identify(const std::string& path, int descriptor) {
  struct stat status {};
  if ((path == "-" ? fstat(descriptor, &status) : stat(path.c_str(), &status)) != 0) {
    return std::nullopt;
  }
  return FileId{status.st_dev, status.st_ino, status.st_mode & S_IFMT};
}

}  // namespace

std::string resolved_path(const std::string& path) {
  constexpr int kMaxLinks = 40;
  std::error_code error;
  fs::path current = fs::absolute(path, error);
  for (int links = 0; links < kMaxLinks && fs::is_symlink(current, error); ++links) {
    current = current.parent_path() / fs::read_symlink(current, error);
  }
  const fs::path folder = fs::canonical(current.parent_path(), error);
  return error ? current : folder / current.filename();
}

std::string folder_of(const std::string& path) {
  return fs::path(path).parent_path();
}

bool names_standard_output(const std::string& path) {
  if (path == "-" || path == "/dev/stdout") return true;
  const auto file = identify(path, STDOUT_FILENO);
  return file && file->type != S_IFCHR && file == identify("-", STDOUT_FILENO);
}

bool overwrites(const std::string& output, const std::string& input) {
  const auto file = identify(output, STDOUT_FILENO);
  return file && file->type == S_IFREG && file == identify(input, STDIN_FILENO);
}

bool same_destination(const std::string& a, const std::string& b) {
  if (names_standard_output(a) || names_standard_output(b)) {
    return names_standard_output(a) && names_standard_output(b);
  }
  const auto file = identify(a, STDOUT_FILENO);
  return (!file || file->type != S_IFCHR) && resolved_path(a) == resolved_path(b);
}

}  // namespace dnscachesim::cli
