#include <vector>

#include "cli/program.h"
#include "cli/system/interrupt.h"
#include "cli/system/terminal.h"

// Read by jemalloc. By default a thread's first allocation makes it an arena, and jemalloc 5.3
// crashes if there is no memory for one. The caches have arenas and pages of their own.
extern "C" {
const char* malloc_conf = "narenas:1";
}

int main(int argc, char** argv) {
  dnscachesim::cli::reserve_standard_descriptors();
  dnscachesim::cli::handle_signals();
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  return static_cast<int>(dnscachesim::cli::run_program(arguments));
}
