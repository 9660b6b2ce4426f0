#include "cli/system/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "cli/system/interrupt.h"
#include "cli/system/paths.h"

namespace dnscachesim::cli {
namespace {

constexpr size_t kBufferSize = 64 << 10;
constexpr mode_t kNewFileMode = 0666;  // less the umask

std::string descriptor_path(int descriptor) {
  return fmt::format("/proc/self/fd/{}", descriptor);
}

/// Calls `create` with hidden names beside `target` until one is new. Empty if it fails.
template <typename Create>
std::string create_beside(const std::string& target, Create create) {
  static std::atomic<unsigned> serial = 0;
  while (true) {
    std::string name = fmt::format("{}/.dnscachesim-{}-{}", folder_of(target), getpid(), serial++);
    if (create(name.c_str())) return name;
    if (errno != EEXIST) return {};
  }
}

}  // namespace

OutputFile::OutputFile(const std::string& path)
    : name_(path == "-" ? "standard output" : path),
      is_standard_output_(names_standard_output(path)) {
  struct stat status {};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (is_standard_output_) {
    descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (exists &&
             (!S_ISREG(status.st_mode) || path.starts_with("/dev/fd/") || path == "/dev/stderr")) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else if (exists ? access(path.c_str(), W_OK) == 0 : errno == ENOENT) {
    target_ = resolved_path(path);
    open_temporary();
    if (exists && descriptor_ >= 0) fchmod(descriptor_, status.st_mode & 0777);
  }
  if (descriptor_ < 0) fail(errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

// A file with no name leaves nothing behind even if the process is killed.
void OutputFile::open_temporary() {
#ifdef O_TMPFILE
  if (access(descriptor_path(STDERR_FILENO).c_str(), F_OK) == 0) {
    descriptor_ = open(folder_of(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode);
    if (descriptor_ >= 0) return;
  }
#endif
  temporary_ = create_beside(target_, [this](const char* name) {
    descriptor_ = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode);
    return descriptor_ >= 0;
  });
}

void OutputFile::name_temporary() {
  const std::string unnamed = descriptor_path(descriptor_);
  temporary_ = create_beside(target_, [&unnamed](const char* name) {
    return linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
  });
  if (temporary_.empty()) fail(errno);
}

void OutputFile::write(std::string_view text) {
  if (buffer_.size() + text.size() > kBufferSize) {
    write_through(buffer_);
    buffer_.clear();
  }
  if (text.size() >= kBufferSize) {
    write_through(text);
  } else {
    buffer_ += text;
  }
}

void OutputFile::commit() {
  write_through(std::exchange(buffer_, {}));
  if (!target_.empty() && temporary_.empty()) name_temporary();
  if (close(std::exchange(descriptor_, -1)) != 0) fail(errno);
  if (!target_.empty() && rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
  temporary_.clear();
}

bool OutputFile::is_terminal() const {
  return isatty(descriptor_) == 1;
}

void OutputFile::write_through(std::string_view text) {
  constexpr int kMostInterruptions = 2;  // in a row, after a request to stop
  for (int interruptions = 0; !text.empty();) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
      interruptions = 0;
    } else if (errno != EINTR || (stop_flag() && ++interruptions == kMostInterruptions)) {
      fail(errno);
    }
  }
}

void OutputFile::fail(int error) const {
  const char* cause = std::strerror(error);
  if (error == EPIPE) cause = "its reader closed the pipe";
  if (error == EINTR) cause = "it was stopped while waiting for its reader";
  if (error == ENOENT) cause = "its folder does not exist";
  throw std::runtime_error(fmt::format("{}: cannot write: {}", name_, cause));
}

}  // namespace dnscachesim::cli
