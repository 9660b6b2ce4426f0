#include "cli/system/interrupt.h"

#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <ctime>

namespace dnscachesim::cli {
namespace {

/// One request can arrive twice: timeout(1) signals both the process and its group.
constexpr int64_t kEchoMilliseconds = 200;

std::atomic<bool> stopping = false;
std::atomic<int64_t> first_request_ms = 0;

void interrupt_again(int /*signal*/) {
  alarm(1);
}

void request_stop(int signal) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const int64_t now_ms = int64_t{now.tv_sec} * 1000 + now.tv_nsec / 1'000'000;
  int64_t first_ms = 0;
  if (!first_request_ms.compare_exchange_strong(first_ms, now_ms) &&
      now_ms - first_ms > kEchoMilliseconds) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
  stopping = true;
  interrupt_again(signal);
}

}  // namespace

void handle_signals() {
  struct sigaction action {};
  action.sa_handler = request_stop;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  action.sa_handler = interrupt_again;
  sigaction(SIGALRM, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

const std::atomic<bool>& stop_flag() {
  return stopping;
}

}  // namespace dnscachesim::cli
