#pragma once

#include <stdexcept>

namespace dnscachesim::cli {

enum class ExitCode { kDone = 0, kFailed = 1, kUsage = 2, kRegression = 3, kInterrupted = 130 };

/// The command line is wrong. Every other exception means that the work failed.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What to tell the user. It allocates nothing, and lasts as long as `error`.
const char* cause_of(const std::exception& error);

}  // namespace dnscachesim::cli
