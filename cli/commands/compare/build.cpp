#include "cli/commands/compare/build.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>
#include <system_error>

#include "cli/report/json.h"
#include "cli/report/saved_result.h"
#include "cli/system/interrupt.h"
#include "replay/studies/layouts/child_process.h"

namespace dnscachesim::cli {
namespace {

// Takes what a child writes to one of its streams.
class Transcript {
 public:
  Transcript() : file_(std::tmpfile()) {
    if (file_ == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
    }
  }
  Transcript(const Transcript&) = delete;
  Transcript& operator=(const Transcript&) = delete;
  ~Transcript() { std::fclose(file_); }

  void take_over(int descriptor) const { dup2(fileno(file_), descriptor); }
  std::string path() const { return fmt::format("/proc/self/fd/{}", fileno(file_)); }

 private:
  std::FILE* file_;
};

[[noreturn]] void become(std::vector<std::string> command) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  execv(words.front(), words.data());
  throw std::system_error(errno, std::generic_category(), "cannot be run");
}

// The program's own line of failure, or else the last that anything printed.
std::string complaint_in(const Transcript& errors) {
  constexpr std::string_view kPrefix = "dnscachesim: ";
  std::ifstream file(errors.path());
  std::string last;
  for (std::string line; std::getline(file, line); last = line) {
    if (const size_t at = line.find(kPrefix); at != std::string::npos) {
      return line.substr(at + kPrefix.size());
    }
  }
  return last;
}

Json result_in(const Transcript& output) {
  if (!is_saved_result(output.path())) throw std::runtime_error("printed no result of layouts");
  return read_result(output.path());
}

}  // namespace

Build::Build(std::string path, const std::vector<std::string>& arguments) : path_(std::move(path)) {
  command_ = {is_plugin() ? "/proc/self/exe" : path_, "layouts", "--format", "json"};
  if (is_plugin()) command_.insert(command_.end(), {"--layout", "none", "--plugin", path_});
  const auto sets_repeats = [](const std::string& word) { return word.starts_with("--repeats"); };
  if (std::ranges::none_of(arguments, sets_repeats)) command_.emplace_back("--repeats=1");
  command_.insert(command_.end(), arguments.begin(), arguments.end());
}

bool Build::is_plugin() const {
  const std::string name = std::filesystem::path(path_).filename();
  return name.ends_with(".so") || name.find(".so.") != std::string::npos;
}

std::optional<Json> Build::measure() const {
  const Transcript output;
  const Transcript errors;
  const auto run = [&]() -> std::string {
    output.take_over(STDOUT_FILENO);
    errors.take_over(STDERR_FILENO);
    become(command_);
  };
  try {
    if (!replay::run_in_child(run, [] { return stop_flag().load(); })) return std::nullopt;
    return result_in(output);
  } catch (const std::runtime_error& error) {
    if (stop_flag()) return std::nullopt;  // Ctrl-C reaches the child too
    const std::string complaint = complaint_in(errors);
    throw std::runtime_error(
        fmt::format("{}: {}{}{}", path_, error.what(), complaint.empty() ? "" : ": ", complaint));
  }
}

}  // namespace dnscachesim::cli
