#pragma once

#include <algorithm>
#include <vector>

#include "formats/input/byte_stream.h"

namespace dnscachesim::test {

class MemorySource final : public formats::BlockSource {
 public:
  MemorySource(Bytes bytes, size_t block_size)
      : bytes_(bytes.begin(), bytes.end()), block_size_(block_size) {}

  // Each block is an allocation of its own, so that a sanitizer sees a read past its end.
  formats::Block next(Bytes unread) override {
    const size_t begin = end_ - unread.size();
    end_ += std::min(block_size_, bytes_.size() - end_);
    const Bytes part = Bytes(bytes_).subspan(begin, end_ - begin);
    auto copy = std::make_shared<std::vector<uint8_t>>(part.begin(), part.end());
    return {*copy, copy};
  }

 private:
  std::vector<uint8_t> bytes_;
  size_t block_size_;
  size_t end_ = 0;
};

/// A stream named "input" over a copy of `bytes`, in blocks that grow by at most `block_size`.
inline formats::ByteStream memory_stream(Bytes bytes, size_t block_size) {
  return {"input", std::make_unique<MemorySource>(bytes, block_size)};
}

}  // namespace dnscachesim::test
