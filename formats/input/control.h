// What the threads of one run tell each other about its inputs.
#pragma once

#include <atomic>
#include <cstdint>

namespace dnscachesim::formats {

/// How long a wait for input may go without a look at `stopped`.
constexpr int kStopCheckMilliseconds = 50;

struct ReadControl {
  /// While either of these is set, every input behaves as if it had ended.
  const std::atomic<bool>* interrupted = nullptr;
  std::atomic<bool> cancelled = false;

  std::atomic<uint64_t> bytes_done = 0;  ///< as stored, before decompression
  /// Set when mapped bytes vanished and were read as zeroes. No result can be trusted then.
  std::atomic<bool> input_shrank = false;

  bool was_interrupted() const { return interrupted != nullptr && *interrupted; }
  bool stopped() const { return cancelled || was_interrupted(); }
};

}  // namespace dnscachesim::formats
