// Blocks for input that has to be copied: pipes, small files and whatever is decompressed.
#pragma once

#include "formats/input/byte_stream.h"

namespace dnscachesim::formats {

class Producer {
 public:
  virtual ~Producer() = default;

  /// Returns how much of `out` it filled: all of it, unless the input has ended.
  virtual size_t fill(std::span<uint8_t> out) = 0;

  /// Makes a `fill` that waits on another thread return.
  virtual void cancel() = 0;

  /// As `BlockSource::damage`. Asked only after the end.
  virtual std::string damage() const { return {}; }
};

/// With `read_ahead` and ample buffers, a long input is produced on a thread of its own.
ByteStream chunks_of(std::string name, std::unique_ptr<Producer> producer, Buffers buffers,
                     bool read_ahead);

}  // namespace dnscachesim::formats
