#include "cli/base/errors.h"

#include <new>
#include <system_error>

namespace dnscachesim::cli {

const char* cause_of(const std::exception& error) {
  const auto* system_error = dynamic_cast<const std::system_error*>(&error);
  const std::error_code code = system_error != nullptr ? system_error->code() : std::error_code();
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
      code == std::errc::not_enough_memory)
    return "out of memory; try a smaller cache, or fewer at once";
  // All that the standard library says of a thread or process that it could not start.
  if (code == std::errc::resource_unavailable_try_again)
    return "cannot start a thread or process: out of memory, or at the limit on processes";
  return error.what();
}

}  // namespace dnscachesim::cli
