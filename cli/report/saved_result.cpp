#include "cli/report/saved_result.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstring>
#include <memory>

#include "cli/report/report.h"

namespace dnscachesim::cli {
namespace {

// Copying, comparing and printing data all recurse.
constexpr int kMaxDepth = 64;

/// The first JSON document in a file, which must also be the last.
Json read_json(const std::string& path) {
  const auto close = [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(
      path == "-" ? stdin : std::fopen(path.c_str(), "rb"), close);
  if (!file) throw std::runtime_error(std::strerror(errno));
  const auto limit_depth = [](int depth, Json::parse_event_t, Json&) {
    if (depth > kMaxDepth) throw std::runtime_error("not a saved result: it nests too deeply");
    return true;
  };
  try {
    return Json::parse(file.get(), limit_depth);
  } catch (const Json::exception&) {
    if (std::ferror(file.get()) != 0) throw std::runtime_error(std::strerror(errno));
    throw std::runtime_error("not valid JSON; save a result with --export FILE.json");
  }
}

bool has_result_keys(const Json& data) {
  return value_at(data, "schema").is_number_unsigned() && value_at(data, "command").is_string();
}

}  // namespace

Json read_result(const std::string& path) {
  try {
    Json data = read_json(path);
    if (!has_result_keys(data)) {
      throw std::runtime_error("not a saved result: it has no schema or no command");
    }
    if (count_at(data, "schema") != kSchema) {
      throw std::runtime_error(fmt::format("has schema {}, and this version reads schema {}",
                                           count_at(data, "schema"), kSchema));
    }
    return data;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("{}: {}", path == "-" ? "standard input" : path, error.what()));
  }
}

bool is_saved_result(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  try {
    return has_result_keys(read_json(path));
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace dnscachesim::cli
