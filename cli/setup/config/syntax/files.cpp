#include "cli/setup/config/syntax/files.h"

#include <fmt/format.h>
#include <glob.h>

#include <algorithm>

#include "cli/options/parse.h"

namespace dnscachesim::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostFiles = 10'000;

// So that a folder's name is not taken for a pattern.
fs::path escaped(const fs::path& folder) {
  std::string text;
  for (const char c : folder.string()) {
    if (std::string_view(R"(*?[]{}\)").find(c) != std::string_view::npos) text += '\\';
    text += c;
  }
  return text;
}

std::vector<std::string> matches_of(const fs::path& pattern) {
  glob_t matches{};
  const std::unique_ptr<glob_t, decltype(&globfree)> release(&matches, globfree);
  if (glob(pattern.c_str(), GLOB_BRACE, nullptr, &matches) != 0) return {};
  return {matches.gl_pathv, matches.gl_pathv + matches.gl_pathc};
}

// A pattern for a whole folder, such as `*.conf`, is found even if that folder is empty.
bool is_found(const fs::path& pattern) {
  if (!matches_of(pattern).empty()) return true;
  return pattern.filename().string().starts_with('*') &&
         !matches_of(pattern.parent_path() / ".").empty();
}

}  // namespace

ConfigFiles::ConfigFiles(const std::string& path) : folder_(fs::path(path).parent_path()) {
  being_read_.push_back(&files_.emplace_back(path));
}

std::vector<std::string> ConfigFiles::paths() const {
  std::vector<std::string> paths;
  for (const TextFile& file : files_) paths.push_back(file.path());
  return without_repeats(paths);
}

// A tree that was copied off its server has some tail of the path under its own folder. That goes
// before this machine's /etc, which is another resolver's.
std::vector<fs::path> ConfigFiles::here_or_in_copy(const fs::path& absolute) const {
  std::vector<fs::path> paths;
  for (std::string tail = absolute.relative_path(); !tail.empty() && !tail.starts_with('*');) {
    if (!is_being_read(folder_ / tail)) paths.push_back(escaped(folder_) / tail);
    tail.erase(0, std::min(tail.find('/'), tail.size() - 1) + 1);
  }
  const std::string written = absolute;
  const std::string home = fs::absolute(folder_ / "x").lexically_normal().remove_filename();
  const bool is_in_place = written.starts_with(home) || home.starts_with("/etc/");
  const bool prefers_copy = !is_in_place && written.find("/etc/") != std::string::npos;
  paths.insert(prefers_copy ? paths.end() : paths.begin(), absolute);
  return paths;
}

std::vector<fs::path> ConfigFiles::candidates(const fs::path& written, Place from) const {
  if (written.is_absolute()) return here_or_in_copy(written);
  std::vector<fs::path> paths;
  if (directory_.is_absolute()) {
    paths = here_or_in_copy(escaped(directory_) / written);
  } else if (!directory_.empty()) {
    paths = {escaped(folder_ / directory_) / written};
  }
  paths.push_back(escaped(fs::path(from.file->path()).parent_path()) / written);
  paths.push_back(escaped(folder_) / written);
  return paths;
}

bool ConfigFiles::is_being_read(const fs::path& path) const {
  return std::ranges::any_of(being_read_, [&](const TextFile* file) {
    std::error_code absent;
    return fs::equivalent(file->path(), path, absent);
  });
}

void ConfigFiles::read_one(const std::string& path, Place from, const Reader& read) {
  if (is_being_read(path)) from.fail(fmt::format("the includes go in a circle, back to {}", path));
  if (files_.size() == kMostFiles) from.fail(fmt::format("more than {} includes", kMostFiles));
  try {
    being_read_.push_back(&files_.emplace_back(path));
  } catch (const std::runtime_error& error) {
    missing_.push_back({from, error.what()});
    return;
  }
  read(files_.back());
  being_read_.pop_back();
}

void ConfigFiles::include(const std::string& pattern, Place from, const Reader& read) {
  const std::vector<fs::path> paths = candidates(pattern, from);
  const auto found = std::ranges::find_if(paths, is_found);
  if (found == paths.end()) {
    missing_.push_back({from, fmt::format("{} is not there", pattern)});
    return;
  }
  for (const std::string& path : matches_of(*found)) read_one(path, from, read);
}

}  // namespace dnscachesim::cli
