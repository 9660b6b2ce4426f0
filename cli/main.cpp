#include <vector>

#include "cli/program.h"
#include "cli/system/interrupt.h"
#include "cli/system/terminal.h"

int main(int argc, char** argv) {
  dnscachesim::cli::reserve_standard_descriptors();
  dnscachesim::cli::handle_signals();
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  return static_cast<int>(dnscachesim::cli::run_program(arguments));
}
