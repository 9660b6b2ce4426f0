#include "formats/write/byte_sink.h"

namespace dnscachesim::formats {

ByteSink::ByteSink(std::string name, Destination destination)
    : name_(std::move(name)),
      destination_(std::move(destination)),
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
    deliver(pending);
    return;
  }
  while (!pending.empty()) compress_some(pending);
}

bool ByteSink::compress_some(Bytes& input) {
  std::span<uint8_t> room(compressed_);
  const bool ended = compressor_->step(input, room);
  deliver(Bytes(compressed_).first(compressed_.size() - room.size()));
  return ended;
}

void ByteSink::deliver(Bytes bytes) {
  destination_(bytes);
  bytes_written_ += bytes.size();
}

}  // namespace dnscachesim::formats
