// A read-only window on a file, which survives the file's shrinking.
#pragma once

#include <atomic>
#include <memory>

#include "cache/base/bytes.h"

namespace dnscachesim::formats {

/// Touching a page that the file no longer has raises SIGBUS, on any thread. For pages of a
/// `Mapping`, a handler puts zeroes in their place and sets a flag. Other faults go where they
/// went before.
class Mapping {
 public:
  /// `offset` is a multiple of the page size, and `shrank` outlives the mapping. Null if the file
  /// cannot be mapped.
  static std::shared_ptr<Mapping> map(int descriptor, uint64_t offset, size_t size,
                                      std::atomic<bool>& shrank);

  Mapping(void* address, size_t size, size_t slot) : address_(address), size_(size), slot_(slot) {}
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  Bytes bytes() const { return {static_cast<const uint8_t*>(address_), size_}; }

 private:
  void* address_;
  size_t size_;
  size_t slot_;
};

}  // namespace dnscachesim::formats
