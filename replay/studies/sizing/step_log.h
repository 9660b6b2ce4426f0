#pragma once

#include <cstdio>
#include <memory>
#include <vector>

#include "cache/memory/pages.h"
#include "replay/resolver/model/step.h"

namespace dnscachesim::replay {

/// The steps of a whole input, to be run any number of times. What does not fit in the memory
/// allowed goes to a nameless file in the temporary folder.
class StepLog {
 public:
  static constexpr uint64_t kDefaultMemory = uint64_t{256} << 20;

  explicit StepLog(uint64_t memory_bytes = kDefaultMemory) : memory_left_(memory_bytes) {}

  void append(const Steps& steps);

  uint64_t size() const { return size_; }
  size_t block_count() const { return blocks_.size(); }
  /// Whole lookups. They may lie in `scratch`. Once appending has ended, any thread may call this.
  Steps block(size_t index, cache::Pages& scratch) const;

 private:
  // | steps, up to `capacity` | their notes, if any |
  struct Block {
    cache::Pages pages;  // empty once written to the file
    uint64_t file_offset = 0;
    size_t capacity = 0;
    size_t count = 0;
  };

  size_t bytes_for(size_t steps) const {
    return steps * (sizeof(Step) + (has_notes_ ? sizeof(StepNote) : 0));
  }
  void open_block(size_t capacity);
  void spill(Block& block);

  std::vector<Block> blocks_;
  bool has_notes_ = false;
  uint64_t size_ = 0;
  uint64_t memory_left_;
  std::unique_ptr<FILE, int (*)(FILE*)> file_{nullptr, nullptr};
  uint64_t file_size_ = 0;
};

}  // namespace dnscachesim::replay
