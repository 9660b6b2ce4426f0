#include "cli/system/terminal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "cli/base/text.h"

namespace dnscachesim::cli {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

Terminal Terminal::of(int descriptor) {
  constexpr size_t kNarrowest = 40;
  Terminal terminal;
  if (isatty(descriptor) != 1) return terminal;
  terminal.interactive = environment("TERM") != "dumb";
  terminal.colour = terminal.interactive && environment("NO_COLOR").empty();
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    terminal.width = std::max<size_t>(size.ws_col, kNarrowest);
  }
  return terminal;
}

std::string Terminal::styled(std::string_view text, Style style) const {
  if (!colour || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(style), text);
}

void reserve_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) >= 0) continue;
    open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);  // takes the lowest
  }
}

void print_diagnostic(std::string_view kind, Style style, std::string_view message) {
  const std::string label = Terminal::of(STDERR_FILENO).styled(fmt::format("{}:", kind), style);
  std::fputs(fmt::format("{} {}\n", label, printable(message)).c_str(), stderr);
}

void print_failure(const char* cause) try {
  print_diagnostic("dnscachesim", Style::kRed, cause);
} catch (const std::bad_alloc&) {
  std::fputs("dnscachesim: out of memory\n", stderr);
}

}  // namespace dnscachesim::cli
