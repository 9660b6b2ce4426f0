#pragma once

#include <cstdio>
#include <memory>
#include <vector>

#include "cache/base/bytes.h"
#include "cache/memory/pages.h"

namespace dnscachesim::replay {

/// Bytes that are written once and read any number of times. What does not fit in the memory
/// allowed goes to a nameless file in the temporary folder.
class BlockLog {
 public:
  static constexpr uint64_t kDefaultMemory = uint64_t{256} << 20;

  explicit BlockLog(uint64_t memory_bytes = kDefaultMemory) : memory_left_(memory_bytes) {}

  /// They go into one block.
  void append(Bytes bytes);

  size_t block_count() const { return blocks_.size(); }
  /// It may lie in `scratch`. Once appending has ended, any thread may call this.
  Bytes block(size_t index, cache::Pages& scratch) const;

 private:
  struct Block {
    cache::Pages pages;  // empty once written to the file
    uint64_t file_offset = 0;
    size_t size = 0;
  };

  void open_block(size_t capacity);
  void spill(Block& block);

  std::vector<Block> blocks_;
  uint64_t memory_left_;
  std::unique_ptr<FILE, int (*)(FILE*)> file_{nullptr, nullptr};
  uint64_t file_size_ = 0;
};

}  // namespace dnscachesim::replay
