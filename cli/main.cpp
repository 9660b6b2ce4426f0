#include <sys/resource.h>

#include <vector>

#include "cli/program.h"
#include "cli/system/interrupt.h"
#include "cli/system/terminal.h"

// Read by jemalloc. By default a thread's first allocation makes it an arena, and jemalloc 5.3
// crashes if there is no memory for one. The caches have arenas and pages of their own.
extern "C" {
const char* malloc_conf = "narenas:1";
}

// Inputs that overlap in time are all open at once.
static void raise_limit_on_open_files() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

int main(int argc, char** argv) {
  raise_limit_on_open_files();
  dnscachesim::cli::reserve_standard_descriptors();
  dnscachesim::cli::handle_signals();
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  return static_cast<int>(dnscachesim::cli::run_program(arguments));
}
