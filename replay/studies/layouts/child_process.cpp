#include "replay/studies/layouts/child_process.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

namespace dnscachesim::replay {
namespace {

constexpr int kStopCheckMilliseconds = 100;

[[noreturn]] void fail(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what + ": cannot run a process");
}

// Sends the result, or the reason why there is none.
[[noreturn]] void be_child(int pipe, const std::function<std::string()>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::string text;
  int status = EXIT_FAILURE;
  try {
    text = work();
    status = EXIT_SUCCESS;
  } catch (const std::bad_alloc&) {
    text = "out of memory";
  } catch (const std::exception& error) {
    text = error.what();
  }
  for (std::string_view rest = text; !rest.empty();) {
    const ssize_t written = write(pipe, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) _exit(EXIT_FAILURE);
    if (written > 0) rest.remove_prefix(static_cast<size_t>(written));
  }
  _exit(status);
}

std::optional<std::string> read_until_closed(int pipe, const std::atomic<bool>* stop) {
  std::string text;
  std::array<char, 4096> buffer{};
  while (stop == nullptr || !*stop) {
    pollfd waiting{.fd = pipe, .events = POLLIN};
    if (poll(&waiting, 1, kStopCheckMilliseconds) <= 0) continue;
    const ssize_t size = read(pipe, buffer.data(), buffer.size());
    if (size > 0) {
      text.append(buffer.data(), static_cast<size_t>(size));
    } else if (size == 0 || errno != EINTR) {
      return text;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> run_in_child(const std::string& what,
                                        const std::function<std::string()>& work,
                                        const std::atomic<bool>* stop) {
  std::signal(SIGCHLD, SIG_DFL);  // if it was inherited as ignored, the child would leave no status
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) fail(what);
  const auto [from_child, to_parent] = ends;
  const pid_t child = fork();
  if (child == 0) be_child(to_parent, work);
  close(to_parent);
  if (child < 0) {
    close(from_child);
    fail(what);
  }

  std::optional<std::string> text = read_until_closed(from_child, stop);
  close(from_child);
  if (!text) kill(child, SIGKILL);
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail(what);
  }
  if (!text || (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS)) return text;
  if (WIFEXITED(status)) throw std::runtime_error(what + ": " + *text);
  throw std::runtime_error(
      what + ": its process ended on signal " + std::to_string(WTERMSIG(status)) +
      (WTERMSIG(status) == SIGKILL ? ", as happens when memory runs out" : ""));
}

}  // namespace dnscachesim::replay
