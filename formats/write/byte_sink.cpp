#include "formats/write/byte_sink.h"

namespace dnscachesim::formats {

ByteSink::ByteSink(std::string name, Destination destination)
    : name_(std::move(name)),
      destination_(std::move(destination)),
      compressor_(compressor_for(name_, [this](Bytes bytes) { deliver(bytes); })),
      buffer_(2 * kMaxRoom) {}

void ByteSink::finish() {
  flush();
  if (compressor_) compressor_->finish();
}

void ByteSink::flush() {
  const Bytes pending(buffer_.data(), used_);
  used_ = 0;
  if (compressor_) {
    compressor_->write(pending);
  } else {
    deliver(pending);
  }
}

void ByteSink::deliver(Bytes bytes) {
  destination_(bytes);
  bytes_written_ += bytes.size();
}

}  // namespace dnscachesim::formats
