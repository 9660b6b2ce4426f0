#include "formats/write/byte_sink.h"

#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace dnscachesim::formats {

ByteSink::ByteSink(int descriptor, std::string name)
    : descriptor_(descriptor),
      name_(std::move(name)),
      compressor_(compressor_for(name_)),
      buffer_(2 * kMaxRoom),
      compressed_(compressor_ ? Compressor::kMinRoom : 0) {}

void ByteSink::finish() {
  flush();
  Bytes nothing;
  while (compressor_ && !compress_some(nothing)) {
  }
}

void ByteSink::flush() {
  Bytes pending(buffer_.data(), used_);
  used_ = 0;
  if (!compressor_) {
    write_all(pending);
    return;
  }
  while (!pending.empty()) compress_some(pending);
}

bool ByteSink::compress_some(Bytes& input) {
  std::span<uint8_t> room(compressed_);
  const bool ended = compressor_->step(input, room);
  write_all(Bytes(compressed_).first(compressed_.size() - room.size()));
  return ended;
}

void ByteSink::write_all(Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) {
      if (errno == EINTR) continue;
      throw std::system_error(errno, std::generic_category(), name_ + ": cannot write");
    }
    bytes = bytes.subspan(static_cast<size_t>(written));
    bytes_written_ += static_cast<uint64_t>(written);
  }
}

}  // namespace dnscachesim::formats
