#pragma once

#include <atomic>

namespace dnscachesim::cli {

/// Makes Ctrl-C and SIGTERM set `stop_flag`, and a later one end the program. Turns the signals
/// for a closed pipe and for the file size limit into errors from `write`.
void handle_signals();

/// Long work looks at this between batches. A blocked system call fails with EINTR when it is set,
/// and each second from then on.
const std::atomic<bool>& stop_flag();

}  // namespace dnscachesim::cli
