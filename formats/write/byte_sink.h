// Buffered, perhaps compressed, output.
#pragma once

#include <string>
#include <vector>

#include "formats/write/compressor.h"

namespace dnscachesim::formats {

class ByteSink {
 public:
  static constexpr size_t kMaxRoom = size_t{1} << 17;

  /// `name` goes in messages, and its extension chooses the compression.
  ByteSink(std::string name, Destination destination);
  ByteSink(const ByteSink&) = delete;
  ByteSink& operator=(const ByteSink&) = delete;

  /// Room for `size` bytes, at most `kMaxRoom`. Pass the end of what is written there to `commit`.
  uint8_t* room_for(size_t size) {
    if (buffer_.size() - used_ < size) flush();
    return buffer_.data() + used_;
  }
  void commit(const uint8_t* end) { used_ = static_cast<size_t>(end - buffer_.data()); }

  /// Writes what is buffered and ends the compressed stream. Without it the output is cut short.
  void finish();

  const std::string& name() const { return name_; }
  /// After compression.
  uint64_t bytes_written() const { return bytes_written_; }

 private:
  void flush();
  void deliver(Bytes bytes);

  std::string name_;
  Destination destination_;
  std::unique_ptr<Compressor> compressor_;
  std::vector<uint8_t> buffer_;
  size_t used_ = 0;
  uint64_t bytes_written_ = 0;
};

}  // namespace dnscachesim::formats
